"""The views of the Examine screen."""
