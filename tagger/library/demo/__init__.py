"""A generated sample library: drawn pictures with real EXIF."""
