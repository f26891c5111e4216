find_package(GTest)
if(NOT GTest_FOUND)
  message(STATUS "No tests: install libgtest-dev and libgmock-dev to build them")
  return()
endif()

# One program a layer: tests/unit/NAME/*.cpp becomes NAME_tests.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(layer IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS unit/${layer}/*.cpp)
  add_executable(${layer}_tests ${sources})
  mpireplay_configure(${layer}_tests)
  target_include_directories(${layer}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${layer}_tests PRIVATE MPIREPLAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimising test code takes longer than running it.
  target_compile_options(${layer}_tests PRIVATE -O0)
  target_link_libraries(${layer}_tests PRIVATE mpireplay_${layer} GTest::gmock GTest::gtest_main)
  add_test(NAME unit/${layer} COMMAND ${layer}_tests)
endforeach()
