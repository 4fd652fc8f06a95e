"""Which releases to hold, and which source may replace one that is on disk."""
