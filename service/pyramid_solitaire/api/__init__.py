"""HTTP and the WebSocket. Only this package knows Litestar."""
