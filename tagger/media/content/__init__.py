"""What a picture shows and what words say, as vectors of one space."""
