"""The parts of the OpenAPI and AsyncAPI documents, and the /docs page that shows them."""
