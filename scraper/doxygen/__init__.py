"""Doxygen's pages and graphs: reading them into the model, and removing their noise. Pure."""
