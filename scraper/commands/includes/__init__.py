"""Which file includes which, and what follows from that."""
