find_package(cxxopts REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_layer(commands PUBLIC mcxcl_device cxxopts::cxxopts PRIVATE nlohmann_json::nlohmann_json)
