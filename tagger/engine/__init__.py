"""Arrays in, arrays out: no Qt, SQL or files."""
