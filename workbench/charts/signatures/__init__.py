"""The pictures of a signature's comparison, the same on the screen and in the report."""
