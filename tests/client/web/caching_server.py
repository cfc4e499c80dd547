"""The server, letting the browser keep the page's files. Asking for each is most of a reload."""

from tickhold_server.commands.cli import main
from tickhold_server.net import http_messages

http_messages._HEADERS["Cache-Control"] = "max-age=86400"
main()
