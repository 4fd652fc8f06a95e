"""Pages, diffs and captures to exact bytes. Pure."""
