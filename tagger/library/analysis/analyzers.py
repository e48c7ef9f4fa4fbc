"""Every analyzer, in the order in which they work."""

from tagger.library.analysis import faces, figures, thumbnails

ANALYZERS = [
    thumbnails.THUMBNAILS,
    faces.FACES,
    figures.FIGURES,
]
