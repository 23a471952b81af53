"""A workspace in which people label documents, and which keeps a model true to them."""
