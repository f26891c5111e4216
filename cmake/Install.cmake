# The layout below the prefix is fixed, since the parts find each other by relative paths. So it can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS mpireplay_cli DESTINATION bin)
install(DIRECTORY platforms examples DESTINATION share/mpireplay USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/mpireplay)
install(FILES README.md DESTINATION share/doc/mpireplay OPTIONAL)

install(TARGETS mpireplay_api EXPORT mpireplay DESTINATION lib)
install(FILES include/mpireplay/mpireplay.h DESTINATION include/mpireplay)
install(EXPORT mpireplay NAMESPACE mpireplay:: FILE mpireplayConfig.cmake DESTINATION lib/cmake/mpireplay)
write_basic_package_version_file(mpireplayConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/mpireplayConfigVersion.cmake DESTINATION lib/cmake/mpireplay)
