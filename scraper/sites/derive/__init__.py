"""Making `normalized/` and `data/` from `files/`, over several processes."""
