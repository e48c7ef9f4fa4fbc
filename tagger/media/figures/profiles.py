"""The models that find and describe whole people."""

from tagger.media.models import Model

DETR = Model(
    "detr-resnet-50.safetensors",
    "facebook/detr-resnet-50/resolve/1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b/model.safetensors",
    166_587_896,
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
)
DINO = Model(
    "dinov2-small.safetensors",
    "facebook/dinov2-small/resolve/ed25f3a31f01632728cabb09d1542f84ab7b0056/model.safetensors",
    88_249_960,
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    vector_length=440,
)
MODELS = (DETR, DINO)
