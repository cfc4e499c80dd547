"""The server, on the date that the file `DATE_FILE` holds."""

import os
from pathlib import Path

from tickhold_server.commands.cli import main
from tickhold_server.worlds.calendar import Calendar

Calendar.today = lambda self: Path(os.environ["DATE_FILE"]).read_text()
main()
