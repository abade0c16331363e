earshot_layer(store ABOVE common stimuli estimators protocols PACKAGES sqlite3)
