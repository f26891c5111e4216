mpireplay_layer(trace USES mpireplay_settings FOLDERS scan compile check write otf2)
add_subdirectory(otf2)
