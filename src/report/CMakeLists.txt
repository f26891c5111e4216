mpireplay_layer(report USES mpireplay_study nlohmann_json::nlohmann_json)
