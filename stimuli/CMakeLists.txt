earshot_layer(stimuli ABOVE common PACKAGES fftw3 fftw3f sndfile netcdf soxr qhull_r)

# At -O2, GCC leaves loops of unknown length without vector instructions.
set_source_files_properties(render.c level.c PROPERTIES COMPILE_OPTIONS -O3)
