"""The dialogs that change events, and the dates and places of photos."""
