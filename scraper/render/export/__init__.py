"""A site as files for other tools: Markdown, a tag file, or its sources."""
