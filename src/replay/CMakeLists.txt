mpireplay_layer(replay USES mpireplay_mpi)
mpireplay_hot_layer(replay)
