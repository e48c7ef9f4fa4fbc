"""Naming faces from their likeness and the occasion together, and grouping the unnamed ones."""

from tagger.engine.faces.doubts import doubts
from tagger.engine.faces.evidence import Ground, Question
from tagger.engine.faces.faces import NOBODY, Faces, Labels, distinctive
from tagger.engine.faces.fitting import fit
from tagger.engine.faces.groups import FaceGraph, Kinship, find_kinship
from tagger.engine.faces.naming import SHIPPED, Namer, Names

__all__ = [
    "NOBODY",
    "SHIPPED",
    "FaceGraph",
    "Faces",
    "Ground",
    "Kinship",
    "Labels",
    "Namer",
    "Names",
    "Question",
    "distinctive",
    "doubts",
    "find_kinship",
    "fit",
]
