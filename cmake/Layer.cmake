# Settings shared by all our code. Fused multiply-adds stay off, so that every machine computes the same times.
function(mpireplay_configure target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                                           $<$<BOOL:${MPIREPLAY_WERROR}>:-Werror>)
  # A unity build compiles each target as one file: most of the compiler's time goes into the standard headers.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Layers also go into the shared library, which must export none of their names.
function(mpireplay_configure_layer target)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # A layer need not wait for those below it to be compiled.
  set_target_properties(${target} PROPERTIES OPTIMIZE_DEPENDENCIES ON)
  mpireplay_configure(${target})
endfunction()

# mpireplay_layer(NAME [HOT] [USES target...] [FOLDERS subfolder...])
# Makes the static library mpireplay_NAME from the sources of the calling folder and of FOLDERS.
# In a guided build, those of a HOT layer go into mpireplay_hot instead. See HotLayer.cmake.
function(mpireplay_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "HOT" "" "USES;FOLDERS")
  list(TRANSFORM layer_FOLDERS APPEND "/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h ${layer_FOLDERS})
  if(layer_HOT AND MPIREPLAY_PROFILE_GUIDED)
    target_sources(mpireplay_hot PRIVATE ${sources})
    target_sources(mpireplay_counting PRIVATE ${sources})
    add_library(mpireplay_${name} ALIAS mpireplay_hot)
    return()
  endif()
  add_library(mpireplay_${name} STATIC ${sources})
  mpireplay_configure_layer(mpireplay_${name})
  target_link_libraries(mpireplay_${name} PUBLIC ${layer_USES})
endfunction()
