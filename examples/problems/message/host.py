"""Starts the bot twice. Exits with 0 if the number arrives, and else with 1 and the reason."""

import re
import subprocess
import sys
from pathlib import Path


def ask(line: bytes) -> bytes:
    bot = subprocess.run(sys.argv[2:], input=line + b"\n", stdout=subprocess.PIPE, check=False)
    return bot.stdout.strip()


number = Path(sys.argv[1]).read_bytes().strip()
message = ask(b"send " + number)
if not re.fullmatch(b"[ab]{1,30}", message):
    sys.exit(f"{message!r} is not 1 to 30 letters, each a or b")
if (received := ask(b"receive " + message)) != number:
    sys.exit(f"{number!r} arrived as {received!r}")
