"""The product beside what a user would do instead: `make bench`. docs/performance.md has the method."""
