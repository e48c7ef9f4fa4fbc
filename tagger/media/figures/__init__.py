"""Finding whole people in a picture, and describing how each looks."""
