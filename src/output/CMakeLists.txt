mpireplay_layer(output USES mpireplay_replay nlohmann_json::nlohmann_json FOLDERS log paje)
