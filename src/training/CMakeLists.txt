# Without guidance the program is not built, but it stays a target so that it is linted.
add_executable(mpireplay_train EXCLUDE_FROM_ALL programs.cpp train.cpp)
mpireplay_configure(mpireplay_train)
if(NOT MPIREPLAY_PROFILE_GUIDED)
  target_link_libraries(mpireplay_train PRIVATE mpireplay_replay)
  return()
endif()

target_link_libraries(mpireplay_train PRIVATE mpireplay_counting)
target_link_options(mpireplay_train PRIVATE -fprofile-generate)

add_custom_command(OUTPUT ${MPIREPLAY_PROFILE_STAMP}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${MPIREPLAY_PROFILE_DIR}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${MPIREPLAY_PROFILE_DIR}
  COMMAND mpireplay_train ${MPIREPLAY_PROFILE_DIR}/trace.txt
  COMMAND ${CMAKE_COMMAND} -E touch ${MPIREPLAY_PROFILE_STAMP}
  DEPENDS mpireplay_train
  COMMENT "Training the optimiser"
  VERBATIM)
add_custom_target(mpireplay_profile DEPENDS ${MPIREPLAY_PROFILE_STAMP})
