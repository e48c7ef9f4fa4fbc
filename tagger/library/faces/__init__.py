"""A library's faces: as arrays for the engine, and as sheets and pictures for the People view."""
