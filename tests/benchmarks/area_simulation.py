"""Virtual listeners with ears of their own, and those that the study's tables do not cover."""

from pathlib import Path

import inputs
from measure import Cost, Rows, Setup, Word, best, clear, print_table, ratio, run


def simulate(earshot: Path, preset: str, words: list[Word], runs: int) -> Cost:
    clear("study")
    run(earshot, "init", "study", "--protocol", preset)
    return best(earshot, "simulate", "study", "--out", "done", *words,
                prepare=lambda: clear("done"), runs=runs)


def row(name: str, people: int, preset: str, words: list[Word], programs: list[Path],
        runs: int = 1) -> list[str]:
    ours, *theirs = [simulate(program, preset, words, runs) for program in programs]
    return [name, f"`{preset}`", str(people), f"{1e3 * ours.wall_s / people:.0f}",
            f"{ours.peak_mb:.0f}", ratio(theirs[0].wall_s, ours.wall_s) if theirs else ""]


def simulation_rows(setup: Setup) -> Rows:
    ours = [setup.earshot]
    both = ours + [setup.baseline] if setup.baseline else ours
    table = Path("listeners.csv")
    listeners: list[Word] = ["--listeners", table]
    inputs.write_people(table, 30, ears=[inputs.KEMAR])
    yield row("`--listener-command`, a shell loop", 30, "default",
              [*listeners, "--listener-command", "while read line; do echo 0 0; done"], ours)
    yield row("`--listeners`, with a fit", 30, "sphere", listeners, ours)
    if not setup.data:
        return
    for people, programs in [(30, both), (300, ours)]:
        inputs.write_people(table, people, ears=sorted(setup.data.glob("hutubs/*.sofa")))
        yield row("`--listeners`, a HUTUBS file each", people, "default", listeners, programs)
    # The second run finds its models in the cache.
    cipic: list[Word] = ["--database", setup.data / "cipic", "--epochs", "10", "--cache", "kept"]
    yield row("`--database`, CIPIC", 31, "default", cipic, both, runs=2)


def report(setup: Setup) -> None:
    print_table("Simulation", ["Listeners", "Preset", "People", "ms each", "MB", "Gain"],
                simulation_rows(setup))
