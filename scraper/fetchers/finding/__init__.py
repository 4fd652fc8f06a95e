"""Finding which releases a source offers, and where each one is."""
