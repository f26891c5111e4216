mpireplay_layer(engine USES mpireplay_platform)
mpireplay_hot_layer(engine)
