"""What `pyramid-play` can be asked to do. Each module holds a subject's flags and its output."""
