"""Noise rules and datasets for Doxygen sites. Pure."""
