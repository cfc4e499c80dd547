"""Connections: the conversation that all share, and the TCP, WebSocket and HTTP listeners."""
