mpireplay_layer(settings USES mpireplay_base)
