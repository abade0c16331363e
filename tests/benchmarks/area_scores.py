"""Scoring large trial files, beside pandas."""

import csv
import itertools
import random
import sys
from pathlib import Path

from measure import HERE, Cost, Rows, Setup, best, cells, print_table, ratio

METHODS = ["average", "dnn17", "dnn37", "cnn-dnn", "jsvr"]
AZIMUTHS = [0, 45, 80, 135, 180, -135, -80, -45]
ELEVATIONS = [-30, 0, 30, 60]


def write_trials(path: Path, count: int, on_sphere: bool) -> None:
    chance = random.Random(1)
    with open(path, "w") as file:
        file.write("participant,method,target_deg,response_deg,response_time_s")
        file.write(",target_elevation_deg,response_elevation_deg\n" if on_sphere else "\n")
        for number in range(count):
            target = chance.choice(AZIMUTHS)
            heard = 180 - target if chance.random() < 0.2 else target
            response = (heard + chance.gauss(0, 15) + 180) % 360 - 180
            file.write(f"P{number // 1000},{chance.choice(METHODS)},{target},{response:.2f},"
                       f"{chance.uniform(1, 4):.3f}")
            if on_sphere:
                elevation = chance.choice(ELEVATIONS)
                file.write(f",{elevation},{min(max(chance.gauss(elevation, 20), -89), 89):.2f}")
            file.write("\n")


def check_agreement(ours: Cost, peer: Cost) -> None:
    """Both did the same work, if each of the peer's figures is also Earshot's."""
    rows = {row["method"]: row for row in csv.DictReader(ours.output.splitlines())}
    for row in csv.DictReader(peer.output.splitlines()):
        method = row.pop("method")
        for column, value in row.items():
            if abs(float(value) - float(rows[method][column])) > 2e-4:
                raise SystemExit(f"{column} of {method}: {rows[method][column]}, pandas {value}")


def trial_file_rows(earshot: Path) -> Rows:
    for on_sphere, count in itertools.product((False, True), (100_000, 1_000_000)):
        write_trials(Path("trials.csv"), count, on_sphere)
        size = f"{count:,}" + (" on the sphere" if on_sphere else "")
        ours = best(earshot, "score", "trials.csv", "--format", "csv", runs=5)
        peer = best(sys.executable, HERE / "peer_score.py", "trials.csv", runs=5)
        check_agreement(ours, peer)
        yield ["`score`", size, *cells(ours), *cells(peer), ratio(peer.wall_s, ours.wall_s)]
        for line in ["compare trials.csv", "report trials.csv --out report.html"]:
            cost = best(earshot, *line.split(), runs=1)
            yield [f"`{line.split()[0]}`", size, *cells(cost), "", "", ""]


def report(setup: Setup) -> None:
    print_table("Trial files", ["Command", "Trials", "ms", "MB", "pandas, ms", "MB", "Ratio"],
                trial_file_rows(setup.earshot))
