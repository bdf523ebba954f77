"""Word distances, their tests, style, and the weight of all three."""
