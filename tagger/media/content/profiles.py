"""The model that puts pictures and words in one space."""

from tagger.media.models import Model

_REVISION = "google/siglip2-base-patch16-224/resolve/75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"

SIGLIP = Model(
    "siglip2-base-patch16-224.safetensors",
    f"{_REVISION}/model.safetensors",
    1_500_800_904,
    "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
    vector_length=768,
)
TOKENIZER = Model(
    "siglip2-tokenizer.json",
    f"{_REVISION}/tokenizer.json",
    34_363_039,
    "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
)
MODELS = (SIGLIP, TOKENIZER)
