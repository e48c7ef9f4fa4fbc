"""GPS tracks, which place photos that have no position of their own."""
