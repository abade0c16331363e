"""Made-up inputs of any size for the benchmark."""

import csv
import random
import sys
from pathlib import Path

from measure import run

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
KEMAR = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa"
METHODS = ["average", "dnn17", "dnn37", "cnn-dnn", "jsvr"]
AZIMUTHS = [0, 45, 80, 135, 180, -135, -80, -45]


def write_people(path: Path, count: int, with_ears: bool) -> None:
    """The example participants, over and over. `with_ears` gives them KEMAR's to listen with."""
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
                "sofa": KEMAR if with_ears else "",
            })


def write_trials(path: Path, count: int) -> None:
    chance = random.Random(1)
    with open(path, "w") as file:
        file.write("participant,method,target_deg,response_deg,response_time_s\n")
        for number in range(count):
            target = chance.choice(AZIMUTHS)
            heard = 180 - target if chance.random() < 0.2 else target
            response = (heard + chance.gauss(0, 15) + 180) % 360 - 180
            file.write(f"P{number // 1000},{chance.choice(METHODS)},{target},{response:.2f},"
                       f"{chance.uniform(1, 4):.3f}\n")


def write_photo(path: Path, side_pixels: int) -> None:
    run(sys.executable, "-c",
        "import sys; from PIL import Image; _, ear, side, path = sys.argv; "
        "Image.open(ear).convert('RGB').resize((int(side),) * 2).save(path, quality=92)",
        EXAMPLES / "ears/P01.png", side_pixels, path)
