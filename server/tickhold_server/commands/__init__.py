"""The subcommands of `tickhold-server`."""
