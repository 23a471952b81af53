"""Searches a config's options within a budget of time. It needs the extra `tune`."""
