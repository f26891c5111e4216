if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# The hot path crosses layers, so a release is optimised as a whole. A project that embeds ours decides for itself.
if(PROJECT_IS_TOP_LEVEL AND CMAKE_BUILD_TYPE STREQUAL Release)
  set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each folder as one file, which is quicker from scratch")
  if(NOT DEFINED CMAKE_INTERPROCEDURAL_OPTIMIZATION)
    include(CheckIPOSupported)
    check_ipo_supported(RESULT supported LANGUAGES C CXX)
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ${supported} CACHE BOOL "Optimise at link time")
  endif()
endif()

# With link-time optimisation each test program would generate the code of all the layers below it again.
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION)
  set(unit_tests_are_cheap OFF)
else()
  set(unit_tests_are_cheap ON)
endif()

option(MPIREPLAY_TESTS "Register the tests with CTest" ${PROJECT_IS_TOP_LEVEL})
option(MPIREPLAY_UNIT_TESTS "Build the unit tests, where GoogleTest is installed" ${unit_tests_are_cheap})
option(MPIREPLAY_WERROR "Treat compiler warnings as errors" OFF)
set(MPIREPLAY_SANITIZERS "" CACHE STRING "A value for -fsanitize, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
