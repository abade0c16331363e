earshot_layer(screen ABOVE session estimators PACKAGES ncursesw)
