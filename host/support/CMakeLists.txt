add_layer(support PUBLIC fmt::fmt Threads::Threads)
set_source_files_properties(version.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS MCXCL_VERSION="${PROJECT_VERSION}")
