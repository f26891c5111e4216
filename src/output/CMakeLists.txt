mpireplay_layer(output USES mpireplay_replay)
