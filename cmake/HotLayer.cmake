# The layers on the replay's hot path are compiled twice. The first copy counts its branches while it replays the
# programs of src/training. The second is optimised for those counts.
#
# Each copy is one file of all those layers. With a file for each, joined at link time, the benchmark suite was 2 % slower.
if(NOT MPIREPLAY_PROFILE_GUIDED)
  return()
endif()

set(MPIREPLAY_PROFILE_DIR ${PROJECT_BINARY_DIR}/profile)
# Empty, and written after each training. Hot sources include it, so that new counts compile them again.
set(MPIREPLAY_PROFILE_STAMP ${MPIREPLAY_PROFILE_DIR}/trained.h)

add_library(mpireplay_counting OBJECT)
add_library(mpireplay_hot STATIC)
foreach(copy mpireplay_counting mpireplay_hot)
  mpireplay_configure_layer(${copy})
  set_target_properties(${copy} PROPERTIES UNITY_BUILD ON)
  target_link_libraries(${copy} PUBLIC mpireplay_trace mpireplay_platform)
  target_compile_options(${copy} PRIVATE
    -O3 -dumpdir ${MPIREPLAY_PROFILE_DIR}/  # which gives both copies one name for the counts
    # The loops are too short for these.
    -fno-tree-vectorize -fno-peel-loops -fno-unswitch-loops
    # The solver avoids branches on purpose. These keep the counts from bringing them back, which cost 6 %.
    -fno-split-paths --param=predictable-branch-outcome=0
    --param=max-rtl-if-conversion-predictable-cost=100 --param=max-rtl-if-conversion-unpredictable-cost=100
    # The functions are small and many. More inlining, and alignment, take 1 % off the benchmark suite.
    --param=max-inline-insns-auto=150 --param=max-inline-insns-single=400 --param=inline-unit-growth=300
    --param=large-function-growth=500 -falign-functions=64 -falign-loops=32 -falign-jumps=16)
endforeach()

set_target_properties(mpireplay_counting PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(mpireplay_counting PRIVATE -fprofile-generate -fno-profile-values -fprofile-update=prefer-atomic)
# Code that the training never reaches is optimised as if there were no counts.
target_compile_options(mpireplay_hot PRIVATE -fbranch-probabilities -fprofile-partial-training -Wno-missing-profile
                                             -include ${MPIREPLAY_PROFILE_STAMP})
add_dependencies(mpireplay_hot mpireplay_profile)
