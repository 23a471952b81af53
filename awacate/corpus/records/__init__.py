"""From records to documents: which field is which, and what its values mean."""
