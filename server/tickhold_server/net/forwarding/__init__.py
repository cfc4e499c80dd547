"""Shared runs in a cluster. A lone server imports none of it.

A shared run is open on one server. Every seat reaches it over a `Link`, from a `ForwardedSeat` on
its connection's server to a `ServedSeat` on the run's. That holds even when they are the same
server, so a run can change servers with no connection moving.
"""
