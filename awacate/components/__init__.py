"""What every stage stands on: components, their options and registry, hooks and errors."""
