"""HTTP: what is tried again and when, sockets, and cassettes."""
