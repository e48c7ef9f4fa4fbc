"""One file in, facts or pixels out: no Qt or SQL."""
