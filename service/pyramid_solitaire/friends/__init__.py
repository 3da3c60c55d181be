"""Who may invite whom: friends and blocks, and who is online."""
