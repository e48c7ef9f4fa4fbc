"""People, and the circles that the user has named."""
