"""Scoring large trial files, beside pandas."""

import random
import sys
from pathlib import Path

from measure import HERE, Rows, Setup, best, cells, print_table

METHODS = ["average", "dnn17", "dnn37", "cnn-dnn", "jsvr"]
AZIMUTHS = [0, 45, 80, 135, 180, -135, -80, -45]


def write_trials(path: Path, count: int) -> None:
    chance = random.Random(1)
    with open(path, "w") as file:
        file.write("participant,method,target_deg,response_deg,response_time_s\n")
        for number in range(count):
            target = chance.choice(AZIMUTHS)
            heard = 180 - target if chance.random() < 0.2 else target
            response = (heard + chance.gauss(0, 15) + 180) % 360 - 180
            file.write(f"P{number // 1000},{chance.choice(METHODS)},{target},{response:.2f},"
                       f"{chance.uniform(1, 4):.3f}\n")


def trial_file_rows(earshot: Path) -> Rows:
    for count in (100_000, 1_000_000):
        write_trials(Path("trials.csv"), count)
        ours = best(earshot, "score", "trials.csv", "--format", "csv")
        peer = best(sys.executable, HERE / "peer_score.py", "trials.csv")
        ratio = f"{peer.wall_s / ours.wall_s:.1f}×"
        yield ["`score`", f"{count:,}", *cells(ours), *cells(peer), ratio]
        for line in ["compare trials.csv", "report trials.csv --out report.html"]:
            cost = best(earshot, *line.split())
            yield [f"`{line.split()[0]}`", f"{count:,}", *cells(cost), "", "", ""]


def report(setup: Setup) -> None:
    print_table("Trial files", ["Command", "Trials", "ms", "MB", "pandas, ms", "MB", "Ratio"],
                trial_file_rows(setup.earshot))
