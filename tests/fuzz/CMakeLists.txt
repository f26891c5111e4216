set(MPIREPLAY_FUZZ_SECONDS 600 CACHE STRING "How long each fuzz_NAME target runs")

file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
set(seeds_of_trace ${PROJECT_SOURCE_DIR}/examples/traces)
set(seeds_of_platform ${PROJECT_SOURCE_DIR}/platforms)
# Each run writes files, which is quicker in memory.
if(IS_DIRECTORY /dev/shm)
  set(scratch TMPDIR=/dev/shm)
endif()

foreach(source IN LISTS sources)
  cmake_path(GET source STEM fuzzer)
  string(REGEX REPLACE "_fuzzer$" "" name ${fuzzer})
  # Declared in every build, so that the linter sees it; only the fuzz preset can link it.
  add_executable(${fuzzer} EXCLUDE_FROM_ALL ${source})
  mpireplay_configure(${fuzzer})
  target_include_directories(${fuzzer} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${fuzzer} PRIVATE mpireplay_output)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)

  # fuzz_NAME runs it. The corpus stays in the build folder, so that each run goes on from the last.
  file(GLOB seeds seeds/${name} ${seeds_of_${name}})
  file(GLOB dictionary ${name}.dict)
  list(TRANSFORM dictionary PREPEND -dict=)
  add_custom_target(fuzz_${name}
    COMMAND ${CMAKE_COMMAND} -E make_directory corpus/${name}
    COMMAND ${CMAKE_COMMAND} -E env ${scratch} $<TARGET_FILE:${fuzzer}>
            -max_total_time=${MPIREPLAY_FUZZ_SECONDS} -max_len=8192 -timeout=30 -print_final_stats=1
            -artifact_prefix=${CMAKE_CURRENT_BINARY_DIR}/${name}- ${dictionary} corpus/${name} ${seeds}
    USES_TERMINAL VERBATIM)
endforeach()
