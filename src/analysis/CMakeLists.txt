mpireplay_layer(analysis USES mpireplay_replay)
