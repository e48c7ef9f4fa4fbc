"""Naming the people seen in photos from their faces, figures and context, and grouping the unnamed ones."""

from tagger.engine.recognition.calibration import Calibration
from tagger.engine.recognition.evidence import Ground, Question
from tagger.engine.recognition.fitting import fit
from tagger.engine.recognition.gallery import Gallery
from tagger.engine.recognition.groups import Clustering, cluster
from tagger.engine.recognition.links import SightingGraph, link
from tagger.engine.recognition.lookalikes import lookalikes
from tagger.engine.recognition.mix_ups import merges, splits
from tagger.engine.recognition.naming import Names, name, prospects, shipped_weights
from tagger.engine.recognition.sightings import NOBODY, SightingDecisions, Sightings
from tagger.engine.recognition.suspects import suspects

__all__ = [
    "NOBODY",
    "Calibration",
    "Clustering",
    "Gallery",
    "Ground",
    "Names",
    "Question",
    "SightingDecisions",
    "SightingGraph",
    "Sightings",
    "cluster",
    "fit",
    "link",
    "lookalikes",
    "merges",
    "name",
    "prospects",
    "shipped_weights",
    "splits",
    "suspects",
]
