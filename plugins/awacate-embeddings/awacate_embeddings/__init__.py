"""Sentence embeddings as features for Awacate."""

from pathlib import Path

from .processor import Embeddings

ACCURATE = Path(__file__).with_name("accurate.toml")

__all__ = ["ACCURATE", "Embeddings"]
