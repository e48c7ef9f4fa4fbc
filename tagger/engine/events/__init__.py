"""From the times and places of photos to events. Everything but `classes` needs numpy alone."""
