typedef int LayerWithoutSources;
