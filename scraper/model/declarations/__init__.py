"""C and C++ declarations as records, and the parser that makes them from signatures."""
