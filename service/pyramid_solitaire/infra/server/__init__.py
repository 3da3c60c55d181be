"""All that relies on uvicorn's internals. It imports nothing else of the service.

uvicorn is given `http.HttpProtocol` and `websocket.WebSocketProtocol`. The app uses only
`channel.Channel`.
"""
