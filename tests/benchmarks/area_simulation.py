"""Virtual listeners, beside another build of Earshot."""

import csv
from pathlib import Path

import inputs
from measure import Cost, Rows, Setup, Word, best, clear, print_table, run


def write_listeners(path: Path, count: int, hutubs: Path | None) -> None:
    """With KEMAR's ears for all, or else each with those of one of HUTUBS's people."""
    inputs.write_people(path, count, with_ears=True)
    if not hutubs:
        return
    with open(path, newline="") as file:
        rows = list(csv.DictReader(file))
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        for number, row in enumerate(rows):
            writer.writerow(row | {"sofa": hutubs / f"pp{2 + number % 93}_HRIRs_measured.sofa"})


def simulate(earshot: Path, preset: str, *words: Word, runs: int = 2) -> Cost:
    clear("study")
    run(earshot, "init", "study", "--protocol", preset)
    return best(earshot, "simulate", "study", "--out", "done", *words,
                prepare=lambda: clear("done"), runs=runs)


def row(name: str, people: int, cost: Cost, baseline: Cost | None = None) -> list[str]:
    ratios = ([f"{baseline.wall_s / cost.wall_s:.1f}×", f"{baseline.cpu_s / cost.cpu_s:.1f}×"]
              if baseline else ["", ""])
    return [name, str(people), f"{1e3 * cost.wall_s / people:.0f}",
            f"{1e3 * cost.cpu_s / people:.0f}", f"{cost.peak_mb:.0f}", *ratios]


def listener_rows(setup: Setup) -> Rows:
    ears: dict[str, Path | None] = {"one file for all": None}
    if setup.data:
        ears["a file each"] = setup.data / "hutubs"
    table = Path("listeners.csv")
    for name, folder in ears.items():
        for people in [30, 300]:
            write_listeners(table, people, folder)
            words: list[Word] = ["--listeners", table]
            runs = 2 if people == 30 else 1
            baseline = (simulate(setup.baseline, "default", *words)
                        if setup.baseline and people == 30 else None)
            yield row(f"`--listeners`, {name}", people,
                      simulate(setup.earshot, "default", *words, runs=runs), baseline)
    write_listeners(table, 30, None)
    yield row("`--listener-command`, a shell loop", 30, simulate(
        setup.earshot, "default", "--listeners", table,
        "--listener-command", "while read line; do echo 0 0; done"))


def database_rows(setup: Setup, cipic: Path) -> Rows:
    """The quicker of two runs finds its models in the cache."""
    words: list[Word] = ["--database", cipic, "--epochs", "10", "--cache", "kept"]
    baseline = simulate(setup.baseline, "default", *words) if setup.baseline else None
    yield row("`--database`", 31, simulate(setup.earshot, "default", *words), baseline)
    yield row("`--database`, the preset `sphere`", 45, simulate(setup.earshot, "sphere", *words))


def report(setup: Setup) -> None:
    rows = list(listener_rows(setup))
    if setup.data:
        rows += database_rows(setup, setup.data / "cipic")
    print_table("Simulation", ["Listeners", "People", "ms each", "CPU ms each", "MB",
                               "Over the baseline", "In CPU time"], rows)
