"""Name the people in your photos, from the face and the occasion."""
