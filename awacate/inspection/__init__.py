"""Audits of corpora and models."""
