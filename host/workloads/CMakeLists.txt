add_layer(workloads PUBLIC mcxcl_device)
