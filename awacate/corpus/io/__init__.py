"""Files and pipes, as decompressed and decoded streams."""
