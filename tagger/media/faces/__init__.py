"""Finding faces in a picture and describing them, with the YuNet and SFace models."""
