"""The window: views and models over the library, with no SQL and no arithmetic on scores."""
