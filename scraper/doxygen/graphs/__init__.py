"""Graphviz's maps and SVG files as graphs."""
