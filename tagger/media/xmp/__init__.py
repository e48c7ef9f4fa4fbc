"""XMP packets and sidecars."""
