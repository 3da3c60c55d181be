"""Keeps `python -m tests.load.strategy` working: release 1.0 documents that command."""

from benchmarks.strategy.__main__ import main

if __name__ == "__main__":
    main()
