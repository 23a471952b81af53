"""What a plugin is: components, their options, their registry, and hooks."""
