"""Time `evaluations list` over a store of 100,000 evaluations.

    python benchmarks/store.py          on a temporary SQLite file
    python benchmarks/store.py URL      on an empty database, which it fills

Exits 1 if the median of any query is over the budget.
"""

import hashlib
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from sqlalchemy import create_engine, insert

from extractor.commands.evaluations import list_evaluations
from extractor.model.evaluations import Query
from extractor.store.address import parse_address
from extractor.store.database import Database, open_database
from extractor.store.tables import metadata

EVALUATIONS = 100_000
BUDGET_MS = 100
REPEATS = 15
EVALUATORS = ("drift", "coverage", "references", "rules")
UNITS_PER_RUN = 5


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def fill(database: Database) -> None:
    """One project, where each commit changes `core` and four of 50 plugins."""
    chance = random.Random(0)
    rows: dict[str, list[dict[str, object]]] = defaultdict(list)
    now = datetime.now(UTC)
    for recording in range(1, EVALUATIONS // len(EVALUATORS) // UNITS_PER_RUN + 1):
        run = {"commit": digest(recording)[:40], "dirty": False, "run_id": str(recording)}
        rows["recordings"].append({"id": recording, "seen_at": now, **run})
        for unit in ["core", *(f"plugin{n}" for n in chance.sample(range(50), UNITS_PER_RUN - 1))]:
            snapshot, place = digest(recording, unit), {"project": "mall", "unit": unit}
            rows["snapshots"].append({"digest": snapshot, **place})
            for evaluator in EVALUATORS:
                number = len(rows["evaluations"]) + 1
                [status] = chance.choices(["compliant", "non_compliant", "errored"], [90, 9, 1])
                count = 0 if status == "compliant" else 3
                rows["evaluations"].append(
                    {"id": number, "snapshot": snapshot, "path": unit, **place, **run}
                    | {"evaluator": evaluator, "compliance_status": status, "policy_version": "1"}
                    | {"inputs_digest": digest(number), "result_digest": digest(number, status)}
                    | {"finding_count": count, "figures": {"pages": 12}}
                    | {"recorded_at": now, "last_recording": recording}
                )
                rows["sightings"].append(
                    {"evaluation": number, "recording": recording, "returned": False}
                )
                rows["findings"] += [
                    {"evaluation": number, "position": position, "code": "changed", "line": 1}
                    | {"message": "out of date", "path": "a.md", "blocking": True, "detail": ""}
                    for position in range(count)
                ]
    for table in metadata.sorted_tables:
        with database.transaction(write=True) as connection:
            connection.execute(insert(table), rows[table.name])
    if not database.address.file:  # As PostgreSQL's autovacuum would, within a minute.
        with create_engine(database.address.url, isolation_level="AUTOCOMMIT").connect() as server:
            server.exec_driver_sql(f"VACUUM ANALYZE {', '.join(metadata.tables)}")


def median_ms(job: Callable[[], object], repeats: int = REPEATS) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def main(url: str) -> int:
    with open_database(parse_address(url, "URL", Path())) as database:
        if list_evaluations(Path(), url, Query()).total:
            sys.exit("That store is in use. Give an empty database.")
        fill(database)
    queries = {
        "no filter": Query(),
        "evaluator": Query(evaluator="drift"),
        "status, rare": Query(status="errored"),
        "status, common": Query(status="compliant"),
        "unit and evaluator": Query(unit="plugin7", evaluator="drift"),
        "project and status": Query(project="mall", status="compliant"),
        "all four": Query(project="mall", unit="core", evaluator="rules", status="compliant"),
        "snapshot": Query(snapshot=digest(9, "core")[:8]),
        "snapshot and status": Query(snapshot=digest(9, "core")[:8], status="compliant"),
        "commit": Query(commit=digest(9)[:7]),
        "commit and project": Query(commit=digest(9)[:7], project="mall"),
        "500 at offset 80,000": Query(status="compliant", limit=500, offset=80_000),
    }
    print(f"{'query':22}{'matches':>8}{'ms':>7}   (open, count and fetch; median of {REPEATS})")
    slowest = 0.0
    for name, query in queries.items():
        ask = partial(list_evaluations, Path(), url, query)
        taken = median_ms(ask)
        slowest = max(slowest, taken)
        print(f"{name:22}{ask().total:8}{taken:7.1f}")
    command = [sys.executable, "-m", "extractor", "evaluations", "list", "--store", url]
    whole = median_ms(partial(subprocess.run, command, check=True, capture_output=True), 5)
    print(f"The whole command, with Python's start and imports: {whole:.0f} ms")
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} CPUs")
    return int(slowest > BUDGET_MS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(sys.argv[1] if sys.argv[1:] else f"sqlite:///{folder}/store.db"))
