"""Every analyzer, in the order in which they work."""

from tagger.library.analysis import content, faces, figures, thumbnails

ANALYZERS = [
    thumbnails.THUMBNAILS,
    faces.FACES,
    figures.FIGURES,
    content.CONTENT,
]
