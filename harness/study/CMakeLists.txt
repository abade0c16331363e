earshot_layer(study ABOVE analysis protocols store session screen audio)
