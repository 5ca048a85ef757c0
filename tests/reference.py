import json
from pathlib import Path

from games.rules import CLASSIC, TRADITIONAL

REFERENCE = json.loads(Path(__file__).with_suffix(".json").read_text())
CARDS = {"traditional": TRADITIONAL, "classic": CLASSIC}
