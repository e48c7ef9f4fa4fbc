"""Names, dates, positions and paths, as people type and read them."""
