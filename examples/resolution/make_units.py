"""Prints units.csv, the notional order of battle: python3 make_units.py > units.csv

In each sector one blue battalion holds a line at x = 0, and a red brigade of three battalions marches on it
from the east. A battalion has four companies of four platoons.
"""

from collections.abc import Iterator
from itertools import product

SECTORS = 32
SECTOR_WIDTH = 5000
PLATOON = 30


def battalion(name: str, parent: str, x: int, y: int) -> Iterator[str]:
    """Blue has two companies forward and two behind. Red marches with one company behind another."""
    yield f"{name},{parent},,,,,,"
    for company, platoon in product(range(4), repeat=2):
        unit = f"{name}.{company + 1}"
        if platoon == 0:
            yield f"{unit},{name},,,,,,"
        if name.startswith("blue"):
            kind, advance = "defenders", 0
            east, north = x - 150 * (company // 2), y + 100 * (4 * (company % 2) + platoon) - 350
        else:
            kind, advance = "attackers", x + 3000
            east, north = x + 200 * company - 300, y + 150 * platoon - 225
        yield f"{unit}.{platoon + 1},{unit},,{kind},{PLATOON},{east},{north},{east - advance}"


def rows() -> Iterator[str]:
    yield "id,parent,side,type,strength,x (m),y (m),to_x (m)"
    yield "blue,,blue,,,,,"
    yield "red,,red,,,,,"
    for sector in range(SECTORS):
        y = SECTOR_WIDTH * sector
        blue, red = f"blue.{sector + 1}", f"red.{sector + 1}"
        yield f"{blue},blue,,,,,,"
        yield from battalion(f"{blue}.1", blue, 0, y)
        yield f"{red},red,,,,,,"
        # The attack rolls outwards from the middle of the front.
        distance = 29000 + 200 * abs(sector - SECTORS // 2)
        for echelon in range(3):
            yield from battalion(f"{red}.{echelon + 1}", red, distance + 3500 * echelon, y)


if __name__ == "__main__":
    print("\n".join(rows()))
