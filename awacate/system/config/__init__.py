"""From presets, files and changes to checked settings."""
