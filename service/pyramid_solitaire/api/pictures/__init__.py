"""The pictures of shared links. They hold no user's text: `previews` puts that in the tags."""
