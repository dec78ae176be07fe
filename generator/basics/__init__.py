"""Small things that every layer needs, and that know nothing of models or sites."""
