file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tesh/mpireplay-tesh ${PROJECT_BINARY_DIR}/mpireplay-tesh SYMBOLIC)
