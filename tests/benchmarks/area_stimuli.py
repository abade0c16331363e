"""Making stimuli in memory, beside SciPy."""

import sys
from pathlib import Path

from measure import HERE, Rows, Setup, print_table, run


def render_rows(build: Path) -> Rows:
    ours = {work: float(ms) for work, ms, _ in run(build / "tests/bench_render").rows()}
    for work, peer_ms, _ in run(sys.executable, HERE / "peer_render.py").rows():
        ours_ms = ours[work.split(";")[0]]
        yield [work, f"{ours_ms:.0f}", f"{float(peer_ms):.0f}", f"{float(peer_ms) / ours_ms:.1f}×"]


def report(setup: Setup) -> None:
    print_table("Rendering 40 stimuli of 10 s in memory", ["Work", "ms", "SciPy, ms", "Ratio"],
                render_rows(setup.build))
