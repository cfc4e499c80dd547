from tickhold_server.cli import main

main(prog_name="tickhold-server")
