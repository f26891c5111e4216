mpireplay_layer(replay HOT USES mpireplay_mpi)
