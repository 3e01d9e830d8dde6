"""The lessons' own widgets, one file to a lesson. Each is a few controls and a `draw` function."""
