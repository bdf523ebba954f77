"""The panels that screens show for a signature."""
