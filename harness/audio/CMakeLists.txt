earshot_layer(audio ABOVE stimuli PACKAGES portaudio-2.0)
