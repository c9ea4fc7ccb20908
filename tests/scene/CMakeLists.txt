add_test_program(scene mcxcl_scene)
