"""Times a loop that places, advances and compares small collisions, in hashlife or in lifelib.

    python benches/collisions.py [hashlife|lifelib] [ROUNDS]

Each round runs 10,000 collisions that no earlier round ran. Both libraries must print the same counts.
"""

import itertools
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

SHIP = "bo$2bo$3o!"
TARGETS = ["bo$2bo$3o!", "2o$2o!", "3o!", "b2o$o2bo$b2o!", "bo2bo$o$o3bo$4o!"]
TRANSFORMS = ["identity", "rcw", "flip", "rccw", "flip_x", "flip_y", "swap_xy", "swap_xy_flip"]
LANES = range(-12, 13)
DELAYS_PER_ROUND = 10
GENERATIONS = 512


def constructor(library: str) -> Callable[[str], Any]:
    """What makes a pattern from RLE."""
    if library == "lifelib":
        import lifelib

        return lifelib.load_rules("b3s23").lifetree(n_layers=1).pattern
    import hashlife

    return hashlife.Pattern


def collide(pattern: Callable[[str], Any], delays: range) -> Counter[str]:
    """Fire a glider at each target, and count how the collisions end."""
    ship, targets, endings = pattern(SHIP), [pattern(target) for target in TARGETS], Counter[str]()
    for target, transform, lane, delay in itertools.product(targets, TRANSFORMS, LANES, delays):
        distance = 12 + delay // 4
        later = (ship[delay % 4](lane - distance, -distance) + target(transform))[GENERATIONS + 4 * distance]
        endings["died" if not later.population else "settled" if later[2] == later else "moving"] += 1
    return endings


def main(library: str = "hashlife", rounds: str = "1") -> None:
    """Print the time and the peak memory after each round."""
    pattern = constructor(library)
    for first in range(0, int(rounds) * DELAYS_PER_ROUND, DELAYS_PER_ROUND):
        started = time.perf_counter()
        endings = collide(pattern, range(first, first + DELAYS_PER_ROUND))
        seconds, peak = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(f"{library}: {seconds:.3f} s, peak {peak >> 10} MiB, {dict(sorted(endings.items()))}")


if __name__ == "__main__":
    main(*sys.argv[1:])
