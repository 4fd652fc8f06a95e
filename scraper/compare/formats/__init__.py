"""One module a format, and what they share: the order of a report and how it is shortened."""
