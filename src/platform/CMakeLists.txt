mpireplay_layer(platform USES mpireplay_settings pugixml::pugixml FOLDERS routing cluster xml)
