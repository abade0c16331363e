"""Times Earshot's commands on small and large inputs, beside their peers, and prints Markdown.

Each area_NAME.py beside this file has a report(setup) that prints its tables. Needs NumPy, SciPy,
pandas and Pillow. The parts on real ears also need --data, and training needs PyTorch.
"""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

from measure import HERE, Setup


def absolute(text: str) -> Path:
    return Path(text).resolve()


def main() -> None:
    areas = sorted(path.stem.removeprefix("area_") for path in HERE.glob("area_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=absolute)
    parser.add_argument("--data", type=absolute, help="holds cipic/, hutubs/ and listeners/")
    parser.add_argument("--baseline", type=absolute, help="another build folder to compare with")
    parser.add_argument("--only", choices=areas, nargs="+", default=areas)
    arguments = parser.parse_args()
    setup = Setup(arguments.build, arguments.data,
                  arguments.baseline and arguments.baseline / "earshot")
    for area in arguments.only:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            importlib.import_module(f"area_{area}").report(setup)


if __name__ == "__main__":
    main()
