if(MPIREPLAY_UNIT_TESTS)
  add_subdirectory(unit)
endif()
add_subdirectory(fuzz)

# The library's example is a project of its own; as part of ours it is linted, and run by a test.
add_subdirectory(../examples/library library)

find_package(Python3 3.10 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "No end-to-end tests: install python3 to run them")
  return()
endif()

function(mpireplay_end_to_end_test name)
  add_test(NAME ${name} COMMAND Python3::Interpreter ${ARGN})
  set_tests_properties(${name} PROPERTIES
    TIMEOUT 900
    ENVIRONMENT "srcdir=${PROJECT_SOURCE_DIR};builddir=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1"
    ENVIRONMENT_MODIFICATION
      "PATH=path_list_prepend:${PROJECT_BINARY_DIR};PYTHONPATH=set:${CMAKE_CURRENT_SOURCE_DIR}/python:${PROJECT_SOURCE_DIR}")
endfunction()

file(GLOB scripts CONFIGURE_DEPENDS tesh/*.tesh)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  # The limit only catches hangs: a busy machine or a sanitizer must not fail a test.
  mpireplay_end_to_end_test(tesh/${name} ${PROJECT_SOURCE_DIR}/tools/tesh/mpireplay-tesh --scratch --timeout 120 ${script})
endforeach()

file(GLOB modules CONFIGURE_DEPENDS python/test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  string(REGEX REPLACE "^test_" "python/" test ${name})
  mpireplay_end_to_end_test(${test} -m unittest --verbose ${name})
endforeach()

# It compiles the library anew, so it starts first and the others run beside it.
set_tests_properties(python/library PROPERTIES COST 100)

# Random programs, which `./dev test` runs under the sanitizers too.
set_tests_properties(python/differential python/report_properties python/time_parallel PROPERTIES LABELS seeded)
