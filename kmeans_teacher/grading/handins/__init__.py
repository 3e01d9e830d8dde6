"""What students handed in: whose it is, which notebook counts, and what it earns."""
