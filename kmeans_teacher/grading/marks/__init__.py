"""Marks: the sheets that a lecturer edits, the reports, and the files for an LMS."""
