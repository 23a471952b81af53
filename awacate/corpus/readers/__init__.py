"""A reader for each file format. It yields plain records."""
