earshot_layer(screen ABOVE session PACKAGES ncursesw)
