"""Every analyzer, in the order in which they work."""

from tagger.library.analysis import faces, thumbnails

ANALYZERS = [
    thumbnails.THUMBNAILS,
    faces.FACES,
]
