"""Text, Markdown and HTML, from typed records."""
