import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import save_file
from scipy.special import softmax
from tokenizers import Padding, Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import Whitespace

from tagger.media.content import packing, profiles, wording
from tagger.media.content.siglip import HEADS, PictureEncoder, TextEncoder
from tagger.media.models import missing

WIDTH, HIDDEN = 384, 128
WORDS = {"<pad>": 0, "?": 1, "red": 2, "car": 3}


@pytest.fixture(scope="module")
def weights():
    """Of a small model with the real one's names and layout."""
    random, made = np.random.default_rng(0), {}

    def add(name, *shape, mean=0, spread=None):
        made[name] = random.normal(mean, spread or shape[-1] ** -0.5, shape).astype(np.float32)

    def linear(name, rows=WIDTH, columns=WIDTH):
        add(f"{name}.weight", rows, columns), add(f"{name}.bias", rows)

    def normalisation(name):
        add(f"{name}.weight", WIDTH, mean=1), add(f"{name}.bias", WIDTH)

    def feeding(name):
        linear(f"{name}.mlp.fc1", rows=HIDDEN), linear(f"{name}.mlp.fc2", columns=HIDDEN)

    for tower, tokens in (("vision_model", 196), ("text_model", 64)):
        add(f"{tower}.embeddings.position_embedding.weight", tokens, WIDTH)
        for layer in (f"{tower}.encoder.layers.{number}" for number in range(2)):
            for part in ("q", "k", "v", "out"):
                linear(f"{layer}.self_attn.{part}_proj")
            normalisation(f"{layer}.layer_norm1"), normalisation(f"{layer}.layer_norm2"), feeding(layer)
    add("vision_model.embeddings.patch_embedding.weight", WIDTH, 3, 16, 16, spread=0.04)
    add("vision_model.embeddings.patch_embedding.bias", WIDTH)
    add("text_model.embeddings.token_embedding.weight", len(WORDS), WIDTH, spread=1)
    head = "vision_model.head"
    add(f"{head}.probe", 1, 1, WIDTH, spread=1)
    (
        add(f"{head}.attention.in_proj_weight", 3 * WIDTH, WIDTH),
        add(f"{head}.attention.in_proj_bias", 3 * WIDTH),
    )
    linear(f"{head}.attention.out_proj"), linear("text_model.head"), feeding(head)
    for name in (f"{head}.layernorm", "vision_model.post_layernorm", "text_model.final_layer_norm"):
        normalisation(name)
    return made


class Literal:
    """The published network, in floats."""

    def __init__(self, weights):
        self.weights = weights

    def linear(self, x, name):
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def normal(self, x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def attend(self, *projected):
        q, k, v = (x.reshape(len(x), HEADS, -1).swapaxes(0, 1) for x in projected)
        heads = softmax(q @ k.swapaxes(1, 2) / np.sqrt(WIDTH / HEADS), axis=-1) @ v
        return heads.swapaxes(0, 1).reshape(-1, WIDTH)

    def feed(self, x, normalisation, layer):
        h = self.linear(self.normal(x, f"{layer}.{normalisation}"), f"{layer}.mlp.fc1")
        return x + self.linear(h * (1 + np.tanh(0.79788 * (h + 0.044715 * h**3))) / 2, f"{layer}.mlp.fc2")

    def encode(self, x, tower):
        x = x + self.weights[f"{tower}.embeddings.position_embedding.weight"]
        for layer in (f"{tower}.encoder.layers.{number}" for number in range(2)):
            normal = self.normal(x, f"{layer}.layer_norm1")
            attended = self.attend(*(self.linear(normal, f"{layer}.self_attn.{p}_proj") for p in "qkv"))
            x = self.feed(x + self.linear(attended, f"{layer}.self_attn.out_proj"), "layer_norm2", layer)
        return x

    def picture(self, pixels, part):
        patches = (pixels / 127.5 - 1).reshape(14, 16, 14, 16, 3).transpose(0, 2, 4, 1, 3).reshape(196, -1)
        kernel, bias = (
            self.weights[f"vision_model.embeddings.patch_embedding.{p}"] for p in ("weight", "bias")
        )
        x = self.encode(patches @ kernel.reshape(WIDTH, -1).T + bias, "vision_model")
        x = self.normal(x, "vision_model.post_layernorm").reshape(14, 14, -1)[part].reshape(-1, WIDTH)
        head = "vision_model.head"
        w, b = (np.split(self.weights[f"{head}.attention.in_proj_{p}"], 3) for p in ("weight", "bias"))
        x = self.attend(
            self.weights[f"{head}.probe"][0] @ w[0].T + b[0], x @ w[1].T + b[1], x @ w[2].T + b[2]
        )
        return unit(self.feed(self.linear(x, f"{head}.attention.out_proj"), "layernorm", head)[0])

    def text(self, ids):
        x = self.encode(self.weights["text_model.embeddings.token_embedding.weight"][ids], "text_model")
        return unit(self.linear(self.normal(x[-1], "text_model.final_layer_norm"), "text_model.head"))


def unit(vector):
    return vector / np.linalg.norm(vector)


def test_the_graphs_in_8_bits_agree_with_the_network_in_floats(weights, tmp_path):
    save_file(weights, tmp_path / "model")
    tokenizer = Tokenizer(WordLevel(WORDS, unk_token="?"))
    tokenizer.pre_tokenizer, tokenizer.padding = Whitespace(), Padding(length=64, pad_token="<pad>")
    tokenizer.save(tmp_path / "tokenizer")
    literal = Literal(weights)

    image = Image.frombytes("RGB", (4, 4), np.random.default_rng(1).bytes(48)).resize((224, 224))
    vectors = PictureEncoder(tmp_path / "model").encode(image)
    whole, top_right = (literal.picture(np.asarray(image), part) for part in (np.s_[:], np.s_[:5, 9:]))
    assert min(vectors[0] @ whole, vectors[3] @ top_right) > 0.999 > 0.95 > whole @ top_right

    text = TextEncoder(tmp_path / "model", tmp_path / "tokenizer")
    assert text.encode("Red car") @ literal.text([2, 3] + [0] * 62) > 0.9995
    assert text.encode("Red car") @ literal.text([0] * 64) < 0.9995
    assert text.encode("car " * 200) @ literal.text([3] * 64) > 0.9995


def test_packing_keeps_the_scores():
    random = np.random.default_rng(0)
    vectors = random.normal(0, 768**-0.5, (300, 10, 768)).astype(np.float32)
    direction = unit(vectors[7, 4] + vectors[290, 0])
    packed, exact = [packing.packed(each) for each in vectors], vectors @ direction
    wholes = np.frombuffer(b"".join(packed), packing.PACKED)["whole"]
    assert packing.whole_scores(wholes, direction) == pytest.approx(exact[:, 0], abs=0.002)
    gains = exact[:, 1:].max(axis=1) - exact[:, 0]
    assert packing.best_part_gains(packed, direction) == pytest.approx(gains, abs=0.03)


def test_the_real_model_knows_a_portrait_and_agrees_with_the_shipped_vectors(group_photo):
    folders = [Path(os.environ.get("TAGGER_TEST_MODELS", ""))]
    if missing(profiles.MODELS, folders):
        pytest.skip("the content model is not in TAGGER_TEST_MODELS")
    file, tokenizer = (model.path(folders) for model in profiles.MODELS)
    text = TextEncoder(file, tokenizer)
    picture = PictureEncoder(file).encode(group_photo(("Grace", 112, 112, 224), size=(224, 224)))[0]
    scores = {word: text.encode(wording.SENTENCE.format(word)) @ picture for word in ("dog", "hat", "beach")}
    assert max(scores, key=scores.get) == "hat"
    assert text.encode("this is a photo of a birthday party.") @ wording.shipped().scenes[0] > 0.99
