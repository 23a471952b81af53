"""An encoder with random weights, small enough to fine-tune in a second."""

import re
from collections import Counter


def save_tiny_encoder(folder, texts):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = Counter(word for text in texts for word in re.findall(r"\w+", text.lower()))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *dict(words.most_common(1500))]
    (folder / "vocab.txt").write_text("\n".join(pieces), "utf-8")
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = BertConfig(
        vocab_size=len(pieces), intermediate_size=32, max_position_embeddings=64, **sizes
    )
    torch.manual_seed(0)
    encoder = BertModel(config)
    encoder.embeddings.word_embeddings.weight.data *= 50  # They are not trained, so must stand out.
    encoder.save_pretrained(folder)
    options = {"model_max_length": 64, "strip_accents": False}
    BertTokenizer.from_pretrained(folder, **options).save_pretrained(folder)
    return str(folder)
