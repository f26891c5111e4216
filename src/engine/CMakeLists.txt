mpireplay_layer(engine HOT USES mpireplay_platform)
