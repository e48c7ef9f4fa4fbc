"""The map itself, with no photos on it: what the Map view and Set place share."""
