"""The SQLite files behind a library: opening, migrating, journalling and backing up."""
