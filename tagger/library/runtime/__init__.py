"""Jobs, worker processes, and the system that Tagger runs on."""
