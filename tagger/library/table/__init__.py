"""Tables of who was where, ranked with no library."""
