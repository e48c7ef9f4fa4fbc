"""What the grids, the timeline and the map show."""
