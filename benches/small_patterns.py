"""Times the calls that a search script makes by the million, in hashlife and, if it is installed, in lifelib.

    python benches/small_patterns.py

Each figure is calls a second, and the best of five rounds.
"""

import itertools
import timeit
from collections.abc import Callable

from collisions import SHIP, TARGETS, constructor

OBJECTS = [*TARGETS, "2bo4bo$2ob4ob2o$2bo4bo!"]
# Gliders that come head on and from the side, on every lane that can hit.
AIMS = list(itertools.product(["flip", "rcw"], range(4), range(-4, 5), range(2)))
SECONDS = 0.2

Job = Callable[[], object]


def jobs(library: str) -> dict[str, Job]:
    """One call of each sort. Each works on a new pattern, so that no answer is remembered."""
    pattern = constructor(library)
    glider, objects, aims = pattern(SHIP), itertools.cycle(map(pattern, OBJECTS)), itertools.cycle(AIMS)
    phases = [glider[phase] for phase in range(4)]

    def identify_collision() -> object:
        transform, phase, lane, distance = next(aims)
        collision = glider(-6 - distance, -6 - distance) + phases[phase](
            transform, 6 + lane, 6 if transform == "flip" else -8
        )
        return collision.identify() if library == "hashlife" else collision.oscar(verbose=False, allow_guns=False)

    return {
        "Parse a glider": lambda: pattern(SHIP),
        "Write its RLE": glider.rle_string,
        "apgcode of a small object": lambda: next(objects)(1, 1).apgcode,
        "Build and identify two gliders": identify_collision,
    }


def rate(job: Job) -> float:
    """Calls a second."""
    calls = max(len(AIMS), int(SECONDS * len(AIMS) / timeit.timeit(job, number=len(AIMS))))
    return calls / min(timeit.repeat(job, number=calls, repeat=5))


def main() -> None:
    """Print a row for each job."""
    columns = {"hashlife": jobs("hashlife")}
    try:
        columns["lifelib"] = jobs("lifelib")
    except ImportError:
        print("lifelib is not installed")
    print(f"{'':32}{''.join(f'{library:>10}' for library in columns)}")
    for name in columns["hashlife"]:
        print(f"{name:32}{''.join(f'{rate(column[name]):10,.0f}' for column in columns.values())}")


if __name__ == "__main__":
    main()
