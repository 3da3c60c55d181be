"""The `pyramid-solitaire` command."""
