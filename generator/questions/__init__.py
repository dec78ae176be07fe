"""What a model can be asked. Each question has a content key and a series of typed answers."""
