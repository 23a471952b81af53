"""Awacate."""
