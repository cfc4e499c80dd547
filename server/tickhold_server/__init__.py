"""The Tickhold server. Its public Python interface is `games`, `play` and `gym`."""
