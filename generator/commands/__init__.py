"""The commands other than the build, a module each, and the git branch that `publish` writes."""
