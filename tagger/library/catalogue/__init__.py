"""The SQLite catalogue: the one door for changes, undo, notices, migrations and recovery."""
