mpireplay_layer(study USES mpireplay_output mpireplay_analysis ${CMAKE_DL_LIBS} FOLDERS crosscheck real_mpi sweep)
add_subdirectory(sweep/mpi)
