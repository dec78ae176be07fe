"""The commands other than the build, one module each."""
