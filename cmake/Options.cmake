if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# A project that embeds ours decides for itself how to optimise.
set(can_be_guided OFF)
if(PROJECT_IS_TOP_LEVEL AND CMAKE_BUILD_TYPE STREQUAL Release)
  set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each layer as one file, which is quicker from scratch")
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 11 AND NOT CMAKE_CROSSCOMPILING)
    set(can_be_guided ON)
  endif()
endif()
option(MPIREPLAY_PROFILE_GUIDED "Optimise the hot layers by a training run" ${can_be_guided})

if(MPIREPLAY_PROFILE_GUIDED)
  # The other layers gain nothing from -O3 but a longer build.
  add_compile_options(-O2)
  # Users wait for this build, and `./dev test` runs the unit tests in another.
  set(wants_unit_tests OFF)
else()
  set(wants_unit_tests ON)
endif()

option(MPIREPLAY_TESTS "Register the tests with CTest" ${PROJECT_IS_TOP_LEVEL})
option(MPIREPLAY_UNIT_TESTS "Build the unit tests, where GoogleTest is installed" ${wants_unit_tests})
option(MPIREPLAY_WERROR "Treat compiler warnings as errors" OFF)
set(MPIREPLAY_SANITIZERS "" CACHE STRING "A value for -fsanitize, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
