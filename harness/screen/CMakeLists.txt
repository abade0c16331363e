earshot_layer(screen ABOVE language session estimators PACKAGES ncursesw)
