add_layer(result PUBLIC mcxcl_scene)
