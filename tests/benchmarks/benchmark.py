"""Times Earshot's commands on small and large inputs, beside their peers, and prints Markdown.

Needs NumPy, SciPy, pandas and Pillow. The parts on CIPIC also need --data, and PyTorch.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import inputs
from measure import Cost, Word, best, print_table, run

HERE = Path(__file__).resolve().parent
Rows = Iterator[list[str]]


def cells(cost: Cost) -> list[str]:
    return [f"{1e3 * cost.wall_s:,.0f}", f"{cost.peak_mb:.0f}"]


def clear(*folders: str) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def renew(study: str, original: str) -> None:
    clear(study)
    shutil.copytree(original, study)


def time_study(earshot: Path, people: int, photo_side: int) -> dict[str, Cost]:
    inputs.write_people(Path("people.csv"), people, with_ears=False)
    inputs.write_people(Path("listeners.csv"), people, with_ears=True)
    inputs.write_photo(Path("ear.jpg"), photo_side)
    costs = {
        "init": best(earshot, "init", "empty", prepare=lambda: clear("empty")),
        "participant import": best(earshot, "participant", "import", "enrolled", "people.csv",
                                   prepare=lambda: renew("enrolled", "empty")),
        "participant add, with a photo": best(
            earshot, "participant", "add", "copy", "new", "--left-ear", "ear.jpg",
            prepare=lambda: renew("copy", "enrolled")),
        "check": best(earshot, "check", "enrolled", runs=1),
        "simulate --listeners": best(
            earshot, "simulate", "empty", "--listeners", "listeners.csv", "--out", "done",
            prepare=lambda: clear("done"), runs=1),
    }
    for line in [
        "participant list done", "participant show done P1", "participant template done",
        "render done P1 --out sounds", "estimate done P1 --method cnn-dnn --out P1.sofa",
        "status done", "score done", "compare done", "plot done --out figure.pdf",
        "report done --out report.html", "export done --out trials.csv",
        "export done --out trials.xlsx",
    ]:
        costs[line.replace(" done", "").replace(" P1 ", " ").removesuffix(" P1")] = best(
            earshot, *line.split(), prepare=lambda: clear("sounds"))
    for line in ["edit copy P1 --age 30", "exclude copy P1 --reason test", "remove copy P1 --yes"]:
        costs["participant " + line.split()[0]] = best(
            earshot, "participant", *line.split(), prepare=lambda: renew("copy", "done"))
    return costs


def study_rows(earshot: Path) -> Rows:
    usual, large = time_study(earshot, 30, 2200), time_study(earshot, 300, 6930)
    for name in usual:
        yield [f"`{name}`", *cells(usual[name]), *cells(large[name])]
    for line in ["--version", "devices", "demo --simulate"]:
        yield [f"`{line}`", *cells(best("sh", "-c", f'"$0" {line} || :', earshot)), "", ""]


def trial_file_rows(earshot: Path) -> Rows:
    for count in (100_000, 1_000_000):
        inputs.write_trials(Path("trials.csv"), count)
        ours = best(earshot, "score", "trials.csv", "--format", "csv")
        peer = best(sys.executable, HERE / "peer_score.py", "trials.csv")
        ratio = f"{peer.wall_s / ours.wall_s:.1f}×"
        yield ["`score`", f"{count:,}", *cells(ours), *cells(peer), ratio]
        for line in ["compare trials.csv", "report trials.csv --out report.html"]:
            cost = best(earshot, *line.split())
            yield [f"`{line.split()[0]}`", f"{count:,}", *cells(cost), "", "", ""]


def render_rows(build: Path) -> Rows:
    ours = {work: float(ms) for work, ms, _ in run(build / "tests/bench_render").rows()}
    for work, peer_ms, _ in run(sys.executable, HERE / "peer_render.py").rows():
        ours_ms = ours[work.split(";")[0]]
        yield [work, f"{ours_ms:.0f}", f"{float(peer_ms):.0f}", f"{float(peer_ms) / ours_ms:.1f}×"]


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--data", type=Path, help="holds cipic/ and reference/torch_step.py")
    arguments = parser.parse_args()
    build, data = arguments.build.resolve(), arguments.data and arguments.data.resolve()
    earshot = build / "earshot"
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        print_table("A study", ["Command", "30 people, ms", "MB", "300 people, ms", "MB"],
                    study_rows(earshot))
        print_table("A session", ["Work", "Value", "Unit"],
                    run(build / "tests/bench_session").rows())
        print_table("Trial files", ["Command", "Trials", "ms", "MB", "pandas, ms", "MB", "Ratio"],
                    trial_file_rows(earshot))
        print_table("Rendering 40 stimuli of 10 s in memory", ["Work", "ms", "SciPy, ms", "Ratio"],
                    render_rows(build))
        if data:
            print_table("A training step",
                        ["Method", "µs", "PyTorch, µs", "Ratio", "Two jobs over one", "MB"],
                        training_rows(earshot, data))
            print_table("Other work on CIPIC", ["Work", "ms", "MB"], cipic_rows(earshot, data))


if __name__ == "__main__":
    main()
