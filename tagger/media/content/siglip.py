"""The picture and text encoders of SigLIP 2 (Tschannen and others, 2025). Both give unit vectors."""

from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tagger.media.networks.graph import PIXELS
from tagger.media.networks.transformer import Transformer

HEADS, EPSILON = 12, 1e-6
SIDE, GRID = 224, 14
THIRDS = (slice(0, 5), slice(4, 10), slice(9, 14))  # of the grid of patches; they overlap a little
TEXT_LENGTH = 64  # tokens
_MIDDLE_GREY = np.full(3, 127.5, np.float32)
_TOKENS = "tokens"


class PictureEncoder:
    def __init__(self, file: Path) -> None:
        net = Transformer(file, HEADS, EPSILON)
        patches = net.patches("vision_model.embeddings.patch_embedding", _MIDDLE_GREY, _MIDDLE_GREY)
        tokens = net.normalised(_encoded(net, patches, "vision_model"), "vision_model.post_layernorm")
        self._session = net.compile([net.add("LpNormalization", _pooled(net, tokens, "vision_model.head"))])

    def encode(self, image: Image.Image) -> NDArray[np.float32]:
        """A row for the whole picture, then one for each of its nine parts."""
        pixels = np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BILINEAR))
        return self._session.run(None, {PIXELS: pixels[None]})[0][0]


class TextEncoder:
    def __init__(self, file: Path, tokenizer: Path) -> None:
        from tokenizers import Tokenizer, Truncation

        words = Tokenizer.from_file(tokenizer)
        words.truncation = Truncation(TEXT_LENGTH)
        self._words = words.compile()
        self._net = net = Transformer(file, HEADS, EPSILON)
        tokens = _encoded(net, net.input(_TOKENS, 1, TEXT_LENGTH, None), "text_model")
        last = net.normalised(net.add("Gather", tokens, -1, axis=1), "text_model.final_layer_norm")
        self._session = net.compile([net.add("LpNormalization", net.exact_linear(last, "text_model.head"))])

    def encode(self, text: str) -> NDArray[np.float32]:
        ids = self._words.encode(text.lower(), encode_special_tokens=True).ids
        tokens = self._net.rows("text_model.embeddings.token_embedding.weight", ids)
        return self._session.run(None, {_TOKENS: tokens[None]})[0][0]


def _encoded(net: Transformer, tokens: str, tower: str) -> str:
    tokens = net.add("Add", tokens, net.tensor(f"{tower}.embeddings.position_embedding.weight"))
    for layer in net.numbered(f"{tower}.encoder.layers"):
        normal = net.normalised(tokens, f"{layer}.layer_norm1")
        projected = (net.blockwise_linear(normal, f"{layer}.self_attn.{part}_proj") for part in "qkv")
        attended = net.blockwise_linear(net.attention(*projected), f"{layer}.self_attn.out_proj")
        tokens = _fed_forward(net, net.add("Add", tokens, attended), f"{layer}.layer_norm2", f"{layer}.mlp")
    return tokens


def _fed_forward(net: Transformer, tokens: str, normalisation: str, layer: str) -> str:
    hidden = net.blockwise_linear(net.normalised(tokens, normalisation), f"{layer}.fc1")
    hidden = net.add("Gelu", hidden, approximate="tanh")
    return net.add("Add", tokens, net.blockwise_linear(hidden, f"{layer}.fc2"))


def _pooled(net: Transformer, tokens: str, head: str) -> str:
    """The model's probe attends to all patches. Copies of it that see only a part find smaller things."""
    matrices, biases = (
        np.split(net.tensor(f"{head}.attention.in_proj_{name}"), 3) for name in ("weight", "bias")
    )
    parts = [np.s_[:, :], *product(THIRDS, THIRDS)]
    hidden = np.full((len(parts), GRID, GRID), -1e4, np.float32)
    for mask, part in zip(hidden, parts, strict=True):
        mask[part] = 0
    probes = np.tile(net.tensor(f"{head}.probe") @ matrices[0].T + biases[0], (1, len(parts), 1))
    key, value = (net.exact_product(tokens, matrices[each], biases[each]) for each in (1, 2))
    attended = net.attention(probes, key, value, hidden.reshape(1, 1, len(parts), -1))
    pooled = net.blockwise_linear(attended, f"{head}.attention.out_proj")
    return _fed_forward(net, pooled, f"{head}.layernorm", f"{head}.mlp")
