"""The library's operations, for scripts."""
