"""Run one notebook apart from everything else, and test its answers."""
