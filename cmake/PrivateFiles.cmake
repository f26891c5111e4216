# Below both the build folder and the installation prefix. src/base/private_file.cpp looks there.
set(MPIREPLAY_PRIVATE_DIR lib/mpireplay)

# mpireplay_private_target(TARGET)
# Builds and installs a module, library or program that mpireplay finds at run time with private_file().
function(mpireplay_private_target target)
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${MPIREPLAY_PRIVATE_DIR}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${MPIREPLAY_PRIVATE_DIR}
    INSTALL_RPATH_USE_LINK_PATH ON)  # sites keep MPI and SimGrid off the system's library path
  install(TARGETS ${target} LIBRARY DESTINATION ${MPIREPLAY_PRIVATE_DIR} RUNTIME DESTINATION ${MPIREPLAY_PRIVATE_DIR})
endfunction()
