"""Runs the command line for `python -m scraper`."""

from scraper.cli import main

if __name__ == "__main__":
    main()
