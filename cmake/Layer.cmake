# Settings shared by all our code. Fused multiply-adds stay off, so that every machine computes the same times.
function(mpireplay_configure target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                                           $<$<BOOL:${MPIREPLAY_WERROR}>:-Werror>)

  # A unity build compiles each folder as one file.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# mpireplay_layer(NAME [USES target...] [FOLDERS subfolder...])
# Makes the static library mpireplay_NAME from the sources of the calling folder and of FOLDERS.
function(mpireplay_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;FOLDERS")
  list(TRANSFORM layer_FOLDERS APPEND "/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h ${layer_FOLDERS})
  add_library(mpireplay_${name} STATIC ${sources})
  # Layers also go into the shared library, which must export none of their names.
  set_target_properties(mpireplay_${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  mpireplay_configure(mpireplay_${name})
  target_link_libraries(mpireplay_${name} PUBLIC ${layer_USES})
endfunction()

# For the layers on the replay's hot path. Its loops are too short for vectors, and its functions small and many.
# These settings take about 4 % off the instructions of the benchmark suite.
function(mpireplay_hot_layer name)
  if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(mpireplay_${name} PRIVATE
      -fno-tree-vectorize --param=max-inline-insns-auto=150 --param=max-inline-insns-single=400
      --param=inline-unit-growth=300 --param=large-function-growth=500)
  endif()
endfunction()
