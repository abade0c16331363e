earshot_layer(protocols ABOVE common)
