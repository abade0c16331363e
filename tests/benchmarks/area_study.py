"""Every command on a study, of the usual size and of ten times that."""

import shutil
from pathlib import Path

import inputs
from measure import Cost, Rows, Setup, best, cells, clear, print_table, run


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


def report(setup: Setup) -> None:
    print_table("A study", ["Command", "30 people, ms", "MB", "300 people, ms", "MB"],
                study_rows(setup.earshot))
    print_table("A session", ["Work", "Value", "Unit"],
                run(setup.build / "tests/bench_session").rows())
