"""A `module` for `ServerProcess`, whose matches start after 0.2 s in place of 3 s."""

SHORT_COUNTDOWN = __name__

if __name__ == "__main__":
    from tickhold_server.commands.cli import main
    from tickhold_server.store import matches

    matches.COUNTDOWN //= 15
    main()
