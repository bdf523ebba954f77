"""Charts as SVG text, drawn once for the screen and the report."""
