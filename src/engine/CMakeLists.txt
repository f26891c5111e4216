mpireplay_layer(engine USES mpireplay_platform)
