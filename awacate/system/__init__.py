"""Wires the stages together: configuration, training, the trained model and its file."""
