mpireplay_layer(replay USES mpireplay_mpi)
