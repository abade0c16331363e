earshot_layer(audio ABOVE stimuli PACKAGES portaudio-2.0 alsa libpulse libpipewire-0.3)

# PipeWire's macros are written in GNU C.
set_source_files_properties(graph.c PROPERTIES COMPILE_OPTIONS "-std=gnu17;-Wno-pedantic")
