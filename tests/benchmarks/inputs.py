"""Made-up inputs of any size for the benchmark."""

import csv
import sys
from collections.abc import Sequence
from pathlib import Path

from measure import run

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
KEMAR = Path("/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa")


def write_people(path: Path, count: int, ears: Sequence[Path] = ()) -> None:
    """The example participants, over and over. They take the SOFA files in turn."""
    with open(EXAMPLES / "people.csv", newline="") as file:
        examples = list(csv.DictReader(file))
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, [*examples[0], "sofa"])
        writer.writeheader()
        for number in range(count):
            person = examples[number % len(examples)]
            writer.writerow(person | {
                "id": f"P{number}",
                "left_ear": str(EXAMPLES / person["left_ear"]),
                "sofa": ears[number % len(ears)] if ears else "",
            })


def write_photo(path: Path, side_pixels: int) -> None:
    run(sys.executable, "-c",
        "import sys; from PIL import Image; _, ear, side, path = sys.argv; "
        "Image.open(ear).convert('RGB').resize((int(side),) * 2).save(path, quality=92)",
        EXAMPLES / "ears/P01.png", side_pixels, path)
