"""Questions that the model alone answers. Pure."""
