"""The data folder, databases, the cache and output files."""
