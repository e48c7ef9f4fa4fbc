"""The catalogue and what a user can do to it: no Qt."""
