"""Rooms, as one server sees them.

The store holds every room and makes every decision about it, so all servers agree. This package
asks it, tells the connections that hear a room, and does what needs a game.
"""
