mpireplay_layer(mpi HOT USES mpireplay_trace mpireplay_engine FOLDERS calls collectives)
