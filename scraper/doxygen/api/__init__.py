"""What a Doxygen site declares, read from its pages alone: members and includes."""
