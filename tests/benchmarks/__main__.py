"""`make bench`, or `make bench ARGS="moves pages"`. See docs/performance.md."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import (
    analysis,
    backups,
    beside,
    coach,
    evidence,
    growth,
    kills,
    languages,
    moves,
    phone,
    practice,
    reading,
    solver,
    steps,
    tables,
)

PARTS = {
    "moves": moves.run,
    "beside": beside.run,
    "steps": steps.run,
    "import": steps.run_import,
    "reading": reading.run,
    "kills": kills.run,
    "backups": backups.run,
    "phone": phone.run,
    "languages": languages.run,
    "solver": solver.run,
    "analysis": analysis.run,
    "practice": practice.run,
    "habits": coach.habits,
    "improve": coach.improve,
    "evidence": evidence.run,
    "solvers": evidence.solvers,
    "queue": evidence.speed,
    "pages": growth.pages,
    "stored": growth.stored,
    "sums": growth.sums,
    "tables": tables.run,
}

for name in sys.argv[1:] or PARTS:
    if name not in PARTS:
        sys.exit(f"There is no benchmark called {name!r}. Choose from: {', '.join(PARTS)}.")
    with TemporaryDirectory(prefix="yacht-bench-") as folder:
        PARTS[name](Path(folder))
