from tickhold_server.commands.cli import main

main(prog_name="tickhold-server")
