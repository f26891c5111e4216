cmake_minimum_required(VERSION 3.25)
project(mpireplay VERSION 0.1.0 DESCRIPTION "A fast MPI trace-replay simulator" LANGUAGES C CXX)

option(MPIREPLAY_TESTS "Build the tests, where GoogleTest is installed" ${PROJECT_IS_TOP_LEVEL})
option(MPIREPLAY_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)

foreach(layer base settings trace platform engine mpi replay output analysis study report cli recorder)
  add_subdirectory(src/${layer})
endforeach()

if(MPIREPLAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
