"""What a user hands to a command: files, folders, captures and URLs."""
