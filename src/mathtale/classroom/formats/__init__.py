"""One file for each format that a sheet is written in."""
