"""The science: values in, values out."""
