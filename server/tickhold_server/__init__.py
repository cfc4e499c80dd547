"""The Tickhold server. Its only public Python interface is `tickhold_server.games`."""
