"""Sharing time: worker threads, and what each connection has used."""
