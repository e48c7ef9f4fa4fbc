"""What the user is asked: one photo at a time, or faces by the sheet."""
