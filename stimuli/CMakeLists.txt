earshot_layer(stimuli ABOVE common PACKAGES fftw3 fftw3f sndfile netcdf soxr libebur128)
