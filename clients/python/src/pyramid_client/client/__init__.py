"""The clients, and the event feeds that join their requests to their sockets."""
