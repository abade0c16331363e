earshot_layer(analysis ABOVE estimators PACKAGES cairo xlsxwriter gsl)
