"""All that relies on the internals of uvicorn and picows. It imports nothing else of the service.

uvicorn is given `http.HttpProtocol`. A route turns its connection into a `channel.Channel`.
"""
