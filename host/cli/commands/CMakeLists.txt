find_package(cxxopts REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_layer(commands PUBLIC mcxcl_campaign cxxopts::cxxopts PRIVATE mcxcl_output mcxcl_workloads nlohmann_json::nlohmann_json)
# cxxopts builds its regular expressions at start-up, once for each file that includes it, so make those one file.
set_target_properties(mcxcl_commands PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
