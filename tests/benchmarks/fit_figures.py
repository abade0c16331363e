"""Prints the tables of results/fit.md and draws its figure, from simulated studies on CIPIC.

Needs NumPy, SciPy and Matplotlib. Finished studies are kept in --keep, so a run can be resumed.
"""

import argparse
import csv
import hashlib
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

from measure import Word, clear, print_table, run

MODELS = ["slopes", "levels"]
SEEDS = [1, 2, 3]
ANSWERS = [0, 20, 40, 80, 160]
PUBLISHED = {"average": "Average", "dnn17": "DNN(17)", "dnn37": "DNN(37)", "cnn-dnn": "CNN–DNN",
             "jsvr": "JSVR"}
PLANE = "repetitions = 10"
SPHERE = ("azimuths = 0, 30, 60, 90, 120, 150, 180, -150, -120, -90, -60, -30\n"
          "elevations = -30, 0, 30, 60\nrepetitions = 4")

Scores = dict[str, float]  # by listener


@dataclass(frozen=True)
class Design:
    methods: str
    targets: str = PLANE
    sections: str = ""
    guessing: float = 0


@dataclass(frozen=True)
class Lab:
    earshot: Path
    data: Path
    folder: Path

    def rows(self, design: Design, model: str, seed: int) -> list[dict[str, str]]:
        """The scores of one study, by listener and method."""
        name = hashlib.sha256(repr((design, model, seed)).encode()).hexdigest()[:12]
        table, plan, done = (self.folder / f"{name}.{end}" for end in ["csv", "plan", "done"])
        if not table.exists():
            protocol = self.folder / f"{name}.ini"
            protocol.write_text(f"[design]\nmethods = {design.methods}\n{design.targets}\n"
                                f"[stimulus]\ndiffuse_field = on\nbursts = 1\n{design.sections}")
            guessing: list[Word] = ["--guessing", str(design.guessing)] if design.guessing else []
            clear(str(plan), str(done))
            run(self.earshot, "init", plan, "--protocol", protocol, "--seed", seed)
            run(self.earshot, "simulate", plan, "--database", self.data / "cipic",
                "--listener-model", model, "--out", done, *guessing)
            run(self.earshot, "score", done, "--by", "participant,method", "--out", table)
            clear(str(plan), str(done))
        return list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))

    def scores(self, design: Design, method: str, column: str = "front_back_pct") -> list[Scores]:
        """For each model and then for both: the means over the seeds. `method` is a prefix."""
        tables = [[row for seed in SEEDS for row in self.rows(design, model, seed)
                   if row["method"].startswith(method)] for model in MODELS]
        return [{listener: float(np.mean([float(row[column]) for row in rows
                                          if row["participant"] == listener]))
                 for listener in sorted({row["participant"] for row in rows})}
                for rows in [*tables, [row for table in tables for row in table]]]


def mean(scores: Scores) -> float:
    return float(np.mean(list(scores.values())))


def half_width(scores: Scores) -> float:
    return float(stats.sem(list(scores.values())) * stats.t.ppf(0.975, len(scores) - 1))


def cells(columns: list[Scores], digits: int = 1) -> list[str]:
    return [f"{mean(s):.{digits}f} ± {half_width(s):.{digits}f}" for s in columns]


def ratios(fitted: list[Scores], other: list[Scores]) -> str:
    """On the other method's listeners."""
    return ", ".join(f"{mean({key: ours[key] for key in theirs}) / mean(theirs):.2f}"
                     for ours, theirs in zip(fitted, other))


USUAL = Design("fitted, unfitted, spectral, measured")
HEADER = ["`slopes`", "`levels`", "Both"]


def by_answers(lab: Lab, count: int) -> list[Scores]:
    if count in [0, 80]:
        return lab.scores(USUAL, "fitted" if count else "unfitted")
    return lab.scores(Design("fitted", sections=f"[fit]\ntrials = {count}\n"), "fitted")


def draw(lab: Lab, path: Path) -> None:
    curves = [by_answers(lab, count) for count in ANSWERS]
    figure, panels = plt.subplots(1, 2, sharey=True, figsize=(7.5, 3.2), layout="constrained")
    for i, (model, panel) in enumerate(zip(MODELS, panels)):
        panel.errorbar(ANSWERS, [mean(c[i]) for c in curves], [half_width(c[i]) for c in curves],
                       fmt="o-", color="#0072b2", capsize=3, label="Fitted")
        for method, label, style in [("spectral", "Spectral", "--"), ("measured", "Own ears", ":")]:
            panel.axhline(mean(lab.scores(USUAL, method)[i]), color="0.3", ls=style, label=label)
        panel.set(title=f"Simulated listeners: {model}", xlabel="Answers", xticks=ANSWERS)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set(ylabel="Front/back confusions (%)", ylim=(0, None))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=120)


def report_methods(lab: Lab, published: list[str]) -> None:
    fitted = lab.scores(USUAL, "fitted")
    others = {PUBLISHED[name]: lab.scores(Design(name), name) for name in published}
    others |= {name.title(): lab.scores(USUAL, name) for name in ["spectral", "unfitted"]}
    rows = [[name, str(len(scores[0])), *cells(scores), ratios(fitted, scores)]
            for name, scores in others.items()]
    rows += [[name, str(len(scores[0])), *cells(scores), ""]
             for name, scores in [("Fitted", fitted), ("Own ears", lab.scores(USUAL, "measured"))]]
    print_table("Methods", ["Method", "Listeners", *HEADER, "Fitted over it"], rows)


def report_choice(lab: Lab) -> None:
    candidates = lab.folder / "candidates"
    candidates.mkdir(exist_ok=True)
    files = [candidates / f"pp{number}_HRIRs_measured.sofa" for number in range(2, 34)]
    for file in files:
        file.unlink(missing_ok=True)
        file.symlink_to(lab.data / "hutubs" / file.name)
    each = Design(", ".join(f"file{i}" for i in range(len(files))), "repetitions = 1",
                  "".join(f"[hrtf file{i}]\nfile = {file}\n" for i, file in enumerate(files)))
    chosen = Design("best", sections=f"[hrtf best]\nchoose_from = {candidates}/\n")
    print_table("Choosing among 32 files", ["HRTFs", *HEADER],
                [["The mean of the 32", *cells(lab.scores(each, "file"))],
                 ["The one chosen", *cells(lab.scores(chosen, "best"))]])


def report_sphere(lab: Lab) -> None:
    design = Design(USUAL.methods, SPHERE)
    columns = {"quadrant_pct": "Quadrant errors (%)", "front_back_pct": "Front/back confusions (%)",
               "polar_rms_deg": "Local RMS polar error (°)",
               "lateral_error_deg": "Lateral error (°)"}
    methods = ["spectral", "unfitted", "fitted", "measured"]
    print_table("The sphere", ["Score", "Listener", "Spectral", "Unfitted", "Fitted", "Own ears"],
                ([title, HEADER[i], *cells([lab.scores(design, m, column)[i] for m in methods])]
                 for column, title in columns.items() for i in range(len(MODELS))))
    fitted, spectral = (lab.scores(design, m, "lateral_error_deg") for m in ["fitted", "spectral"])
    gaps = [{key: ours[key] - theirs[key] for key in ours}
            for ours, theirs in zip(fitted, spectral)]
    print_table("Lateral error, fitted less spectral (°)", HEADER, [cells(gaps, 2)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--data", type=Path, required=True, help="holds cipic/ and hutubs/")
    parser.add_argument("--keep", type=Path, required=True, help="a folder for the scores")
    parser.add_argument("--figure", type=Path, default="fit.png")
    parser.add_argument("--published", nargs="*", choices=PUBLISHED, default=list(PUBLISHED))
    arguments = parser.parse_args()
    arguments.keep.mkdir(exist_ok=True)
    lab = Lab(arguments.build / "earshot", arguments.data.resolve(), arguments.keep.resolve())
    report_sphere(lab)
    print_table("Answers", ["Answers", *HEADER],
                ([str(count), *cells(by_answers(lab, count))] for count in ANSWERS))
    draw(lab, arguments.figure)
    print_table("Random answers", ["Random (%)", *HEADER],
                ([f"{share:.0%}", *cells(lab.scores(Design("fitted", guessing=share), "fitted"))]
                 for share in [0.3, 1]))
    report_choice(lab)
    report_methods(lab, arguments.published)


if __name__ == "__main__":
    main()
