add_layer(scene PUBLIC mcxcl_support)
