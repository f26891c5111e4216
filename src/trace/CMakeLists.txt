mpireplay_layer(trace USES mpireplay_settings)
