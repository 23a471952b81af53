"""Pretrained encoders for Awacate: frozen, as features, or fine-tuned."""

from pathlib import Path

from .kernel_ridge import KernelRidge
from .processor import Embeddings
from .transformer import Transformer

ACCURATE = Path(__file__).with_name("accurate.toml")
BEST = Path(__file__).with_name("best.toml")

__all__ = ["ACCURATE", "BEST", "Embeddings", "KernelRidge", "Transformer"]
