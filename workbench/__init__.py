"""The Handwriting Workbench."""
