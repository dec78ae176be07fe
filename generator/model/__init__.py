"""The only importer of torch and transformers. Takes and returns numpy arrays and strings."""
