"""The pictures of shared links. `CREDITS.txt` names the typefaces and the emoji."""
