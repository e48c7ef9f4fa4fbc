"""Naming faces from their likeness and their context together, and grouping the unnamed ones."""

from tagger.engine.faces.calibration import Calibration, calibration_of
from tagger.engine.faces.evidence import Ground, Question
from tagger.engine.faces.faces import NOBODY, FaceDecisions, Faces
from tagger.engine.faces.fitting import fit
from tagger.engine.faces.groups import Clustering, FaceGraph, cluster
from tagger.engine.faces.naming import Namer, Names, shipped_weights
from tagger.engine.faces.suspects import suspects

__all__ = [
    "NOBODY",
    "Calibration",
    "Clustering",
    "FaceDecisions",
    "FaceGraph",
    "Faces",
    "Ground",
    "Namer",
    "Names",
    "Question",
    "calibration_of",
    "cluster",
    "fit",
    "shipped_weights",
    "suspects",
]
