"""Connections: the connection that all share, and the TCP, WebSocket and HTTP listeners."""
