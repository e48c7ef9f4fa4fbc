"""Put EXIF and XMP inside a copy of a file, without touching its compressed picture.

Each picture format has `exif_of(data)` and `rewritten(data, exif, xmp, bare)`. A bare copy keeps only what is
needed to show the picture: a position can hide in any of the rest. They raise ValueError if they cannot.
"""
