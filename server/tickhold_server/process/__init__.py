"""The server as a process: putting it together, its periodic tasks, and stopping it."""
