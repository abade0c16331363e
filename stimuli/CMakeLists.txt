earshot_layer(stimuli ABOVE common PACKAGES fftw3 fftw3f sndfile libmpg123 netcdf hdf5 soxr qhull_r)

# At -O2, GCC leaves loops of unknown length without vector instructions. The `omp simd` pragmas only
# allow a sum to be reordered, and bring in no library. C's complex product would spend its time
# looking for infinities.
target_compile_options(earshot_stimuli PRIVATE $<$<CONFIG:Release>:-O3> -fopenmp-simd
  $<$<C_COMPILER_ID:GNU>:-fcx-limited-range>)
