"""What really changed between two sites."""
