# The runner is reached through a link, from which Python finds the package beside it.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tesh/mpireplay-tesh ${PROJECT_BINARY_DIR}/mpireplay-tesh SYMBOLIC)
file(CREATE_LINK ../share/mpireplay/tesh/mpireplay-tesh ${CMAKE_CURRENT_BINARY_DIR}/mpireplay-tesh SYMBOLIC)
install(DIRECTORY tesh DESTINATION share/mpireplay USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/mpireplay-tesh DESTINATION bin)

# Off the PATH, so that it does not hide SimGrid's.
install(PROGRAMS smpirun DESTINATION libexec/mpireplay)
install(FILES mpireplay.bash DESTINATION share/bash-completion/completions RENAME mpireplay)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT mpireplay.1
    COMMAND ${CMAKE_COMMAND} -D program=$<TARGET_FILE:mpireplay_cli> -D version=${PROJECT_VERSION}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/ManPage.cmake
    DEPENDS mpireplay_cli ManPage.cmake mpireplay.1.in
    VERBATIM)
  add_custom_target(mpireplay_man ALL DEPENDS mpireplay.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/mpireplay.1 DESTINATION share/man/man1)
endif()
