"""The questions that can be put to a model. Each has a content key and a series of answers."""
