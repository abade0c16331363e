earshot_layer(session ABOVE common protocols)
