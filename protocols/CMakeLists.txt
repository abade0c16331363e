earshot_layer(protocols ABOVE common PACKAGES inih)
