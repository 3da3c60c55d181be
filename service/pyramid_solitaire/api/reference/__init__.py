"""What the two API documents are made from, and the /docs page that shows them."""
