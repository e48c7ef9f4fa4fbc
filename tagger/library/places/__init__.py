"""The one gazetteer, and the map's projection."""
