"""Training, cross-validation and estimates. TORCH_PYTHON may name a Python that has PyTorch."""

import os
import shutil
import sys
from pathlib import Path

from measure import HERE, Rows, Setup, best, cells, clear, print_table, ratio, run

# How PyTorch's own kernels, MKL and oneDNN are each held to an instruction set.
INSTRUCTION_SETS = {
    "avx512": ("AVX-512", ["ATEN_CPU_CAPABILITY=avx512"]),
    "avx2": ("AVX2", ["ATEN_CPU_CAPABILITY=avx2", "MKL_ENABLE_INSTRUCTIONS=AVX2",
                      "ONEDNN_MAX_CPU_ISA=AVX2"]),
}


def step_rows(build: Path) -> Rows:
    own_us = {(method, kernels): float(step_us)
              for method, kernels, step_us in run(build / "tests/bench_training").rows()}
    python = os.environ.get("TORCH_PYTHON", sys.executable)
    for kernels, (name, limits) in INSTRUCTION_SETS.items():
        if ("dnn37", kernels) not in own_us:
            continue
        peer = run("env", *limits, python, HERE / "peer_training.py")
        for method, peer_us, version in peer.rows():
            step_us = own_us[method, kernels]
            yield [f"`{method}`", name, f"{step_us:.0f}", f"{float(peer_us):,.0f}",
                   ratio(float(peer_us), step_us), version]


def estimate_rows(build: Path) -> Rows:
    methods = ["average", "dnn17", "dnn37", "cnn-dnn", "jsvr", "spectral"]
    models = [build / f"models/{name}.model" for name in methods]
    cost = run(build / "tests/bench_estimate", *models)
    for method, (*_, first_ms, further_ms) in zip(methods, cost.rows(), strict=True):
        yield [f"`{method}`", first_ms, further_ms]


def database_rows(earshot: Path, data: Path) -> Rows:
    shutil.copy(data / "listeners/hutubs.csv", ".")
    for name, database, line in [
        ("`train`: `jsvr`", "cipic", "train --methods jsvr --out models"),
        ("`train`: `spectral` and `jsvr` for the sphere", "cipic",
         "train --methods spectral,jsvr --azimuths sphere --out models"),
        ("`train`: the same", "hutubs",
         "train --methods spectral,jsvr --azimuths sphere --out models --measurements hutubs.csv"),
        ("`train`: `fitted`", "hutubs",
         "train --methods fitted --out models --measurements hutubs.csv"),
        ("`train`: `dnn37`, 16 networks", "cipic", "train --methods dnn37 --out models"),
        ("`evaluate`: `spectral`, leave-one-out", "cipic",
         "evaluate --methods spectral --cache models"),
        ("`evaluate --paper wang-chan-2013`", "cipic",
         "evaluate --paper wang-chan-2013 --cache models"),
    ]:
        cost = best(earshot, *line.split(), "--database", data / database,
                    prepare=lambda: clear("models"), runs=1)
        yield [name, database.upper(), *cells(cost)]


def report(setup: Setup) -> None:
    print_table("A training step of one network on 30 subjects, on one core",
                ["Method", "Both held to", "µs", "PyTorch, µs", "Ratio", "PyTorch"],
                step_rows(setup.build))
    print_table("An estimate at the eight azimuths",
                ["Method", "The first person, ms", "Each further one, ms"],
                estimate_rows(setup.build))
    if setup.data:
        print_table("Work on a database", ["Work", "Database", "ms", "MB"],
                    database_rows(setup.earshot, setup.data))
