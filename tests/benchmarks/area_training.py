"""Training and cross-validation, beside PyTorch."""

import sys
from pathlib import Path

from measure import Cost, Rows, Setup, Word, best, cells, clear, print_table, run


def train(earshot: Path, data: Path, method: str, epochs: int, *more: Word) -> Cost:
    """Four networks on 30 subjects, which is the batch that PyTorch is timed on."""
    subjects = ("3,10,18,20,27,28,33,40,44,48,50,51,58,60,61,65,119,124,127,133,134,135,137,147,"
                "148,152,154,155,156,162")
    return best(earshot, "train", "--database", data / "cipic", "--out", "models",
                "--methods", method, "--azimuths", "45,-80", "--subjects", subjects,
                "--epochs", epochs, *more, prepare=lambda: clear("models"), runs=2)


def training_rows(earshot: Path, data: Path) -> Rows:
    for method, *peer_us in run(sys.executable, data / "reference/torch_step.py").rows():
        epochs = 50_000 if method == "dnn37" else 10_000
        idle, one, two = (train(earshot, data, method, count, "--jobs", jobs)
                          for count, jobs in [(1, 1), (epochs, 1), (epochs, 2)])
        step_us = 1e6 * (one.cpu_s - idle.cpu_s) / (4 * epochs)
        torch_us = min(map(float, peer_us))
        yield [f"`{method}`", f"{step_us:.0f}", f"{torch_us:,.0f}", f"{torch_us / step_us:.1f}×",
               f"{one.wall_s / two.wall_s:.2f}×", f"{two.peak_mb:.0f}"]


def cipic_rows(earshot: Path, data: Path) -> Rows:
    clear("empty")
    run(earshot, "init", "empty")
    simulate = "simulate empty --out piloted --epochs 10 --cache kept"
    run(earshot, *simulate.split(), "--database", data / "cipic")
    for name, line in {
        "`simulate`: 31 listeners × 120 trials, models cached": simulate,
        "`train`: `spectral` and `jsvr`": "train --methods spectral,jsvr --out models",
        "`train`: the same for the whole sphere":
            "train --methods spectral,jsvr --azimuths sphere --out models",
        "`evaluate`: `spectral`, leave-one-out": "evaluate --methods spectral --cache models",
        "`evaluate --paper wang-chan-2013`": "evaluate --paper wang-chan-2013 --cache models",
    }.items():
        yield [name, *cells(best(earshot, *line.split(), "--database", data / "cipic",
                                 prepare=lambda: clear("piloted", "models"), runs=1))]


def report(setup: Setup) -> None:
    if not setup.data:
        return
    print_table("A training step",
                ["Method", "µs", "PyTorch, µs", "Ratio", "Two jobs over one", "MB"],
                training_rows(setup.earshot, setup.data))
    print_table("Other work on CIPIC", ["Work", "ms", "MB"], cipic_rows(setup.earshot, setup.data))
