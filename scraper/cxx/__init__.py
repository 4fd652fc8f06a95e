"""Reads C and C++ source text without a compiler: what it declares, with its macros left unexpanded."""
