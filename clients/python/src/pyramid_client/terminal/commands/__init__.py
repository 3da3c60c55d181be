"""The commands of `pyramid-play`. Each module has a command's arguments and its output."""
