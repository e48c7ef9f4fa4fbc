"""What the map shows: outlines, labels and markers, in the pixels of a viewport."""
