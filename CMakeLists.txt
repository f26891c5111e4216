cmake_minimum_required(VERSION 3.25)
project(mpireplay VERSION 0.1.0 DESCRIPTION "A fast MPI trace-replay simulator" LANGUAGES C CXX)

include(cmake/Options.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)
include(cmake/PrivateFiles.cmake)

foreach(layer base settings trace platform engine mpi replay output analysis study report cli recorder)
  add_subdirectory(src/${layer})
endforeach()
add_subdirectory(tools)

# All that links a layer is sanitized. The recorder links none, and must not be: it is loaded into users' programs.
if(MPIREPLAY_SANITIZERS)
  target_compile_options(mpireplay_base PUBLIC -fsanitize=${MPIREPLAY_SANITIZERS} -fno-sanitize-recover=all)
  target_link_options(mpireplay_base PUBLIC -fsanitize=${MPIREPLAY_SANITIZERS})
endif()

if(MPIREPLAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
