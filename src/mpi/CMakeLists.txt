mpireplay_layer(mpi USES mpireplay_trace mpireplay_engine FOLDERS collectives)
mpireplay_hot_layer(mpi)
