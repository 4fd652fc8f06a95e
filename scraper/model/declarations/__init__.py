"""C and C++ declarations as records: `records` defines them, and `parse` makes them from signatures."""
