"""Random expressions, against the same on plain sets of cells."""

import random
from collections import Counter

import pytest

from hashlife import Pattern

RULES = {"B3/S23": ({3}, {2, 3}), "B36/S23": ({3, 6}, {2, 3}), "B34/S34": ({3, 4}, {3, 4})}
AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
TURNS = {
    "identity": lambda x, y: (x, y),
    "rcw": lambda x, y: (-y, x),
    "flip": lambda x, y: (-x, -y),
    "rccw": lambda x, y: (y, -x),
    "flip_x": lambda x, y: (-x, y),
    "flip_y": lambda x, y: (x, -y),
    "swap_xy": lambda x, y: (y, x),
    "swap_xy_flip": lambda x, y: (-y, -x),
}


def cells_of(pattern):
    return set(map(tuple, pattern.coords().tolist()))


def moved(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def convolved(cells, other):
    return {(x + dx, y + dy) for x, y in cells for dx, dy in other}


def stepped(cells, rule):
    births, survivals = RULES[rule]
    counts = Counter((x + dx, y + dy) for x, y in cells for dx, dy in AROUND)
    return {cell for cell, count in counts.items() if count in (survivals if cell in cells else births)}


def matches(cells, live, dead):
    places = convolved(cells, [(-x, -y) for x, y in list(live)[:1]])
    return {place for place in places if moved(live, *place) <= cells and not moved(dead - live, *place) & cells}


def parts_of(cells):
    rest, parts = set(cells), set()
    while rest:
        part = edge = {rest.pop()}
        while edge := convolved(edge, AROUND) & rest:
            part, rest = part | edge, rest - edge
        parts.add(frozenset(part))
    return parts


class Expressions:
    """Each method returns a pattern, and the cells that it should have."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.rule = self.random.choice(list(RULES))

    def scatter(self, side, count):
        cells = {(self.random.randrange(side), self.random.randrange(side)) for _ in range(count)}
        return Pattern.from_coords(list(cells), self.rule), cells

    def any(self, depth):
        if depth == 0:
            return self.scatter(12, 60)
        steps = [
            self.advance,
            self.place,
            self.combine,
            self.combine,
            self.crop,
            self.convolve,
            self.match,
            self.replace,
        ]
        pattern, cells = self.random.choice(steps)(*self.any(depth - 1), depth - 1)
        assert cells_of(pattern) == cells
        return pattern, cells

    def advance(self, pattern, cells, _):
        generations = self.random.randrange(12)
        for _ in range(generations):
            cells = stepped(cells, self.rule)
        return pattern[generations], cells

    def place(self, pattern, cells, _):
        turn, dx, dy = self.random.choice(list(TURNS)), self.random.randint(-40, 40), self.random.randint(-9, 9)
        assert pattern(turn, dx, dy) == pattern(turn)(dx, dy)
        return pattern(turn, dx, dy), moved({TURNS[turn](*cell) for cell in cells}, dx, dy)

    def combine(self, a, first, depth):
        b, second = self.any(depth)
        outcomes = [(a + b, first | second), (a | b, first | second), (a & b, first & second)]
        return self.random.choice([*outcomes, (a - b, first - second), (a ^ b, first ^ second)])

    def crop(self, pattern, cells, _):
        left, top, right, bottom = (self.random.randint(*ends) for ends in [(-20, 5), (-20, 5), (0, 30), (0, 30)])
        return pattern[left:right, top:bottom], {(x, y) for x, y in cells if left <= x < right and top <= y < bottom}

    def convolve(self, pattern, cells, _):
        stamp, offsets = self.scatter(20, 3)
        return pattern.convolve(stamp), convolved(cells, offsets)

    def match(self, pattern, cells, _):
        (live, alive), (dead, empty) = self.scatter(3, 2), self.scatter(4, 1)
        return pattern.match(live, dead), matches(cells, alive, empty)

    def replace(self, pattern, cells, _):
        (old, before), (new, after) = self.scatter(3, 3), self.scatter(5, 2)
        places = matches(cells, before, set())
        return pattern.replace(old, new), cells - convolved(places, before) | convolved(places, after)


@pytest.mark.parametrize("seed", range(150))
def test_an_expression_has_the_cells_that_sets_give(seed):
    expressions = Expressions(seed)
    pattern, cells = expressions.any(4)
    rebuilt = Pattern.from_coords(list(cells), expressions.rule)
    assert (pattern, hash(pattern), bool(pattern)) == (rebuilt, hash(rebuilt), bool(cells))
    assert pattern.population == len(cells)
    assert {frozenset(cells_of(part)) for part in pattern.components()} == parts_of(cells)
    assert cells_of(pattern.halo()) == convolved(cells, AROUND) - cells
    assert all(pattern[x, y] == ((x, y) in cells) for x in range(4) for y in range(4))
    if cells:
        xs, ys = zip(*cells, strict=True)
        assert pattern.bounding_box == [min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1]
        assert Pattern.from_array(pattern.to_array(), expressions.rule)(min(xs), min(ys)) == pattern
    assert Pattern(pattern.rle_string()) == pattern


def test_each_cell_of_the_box_becomes_a_unit_cell():
    glider, off, on = Pattern("glider"), Pattern("o!"), Pattern("2o$2o!")
    live, box = cells_of(glider), {(x, y) for x in range(3) for y in range(3)}
    expected = convolved({(5 * x, 5 * y) for x, y in live}, cells_of(on)) | {(5 * x, 5 * y) for x, y in box - live}
    assert cells_of(glider.metafy(off, on, 5)) == expected
    assert Pattern().metafy(off, on, 5, region=[0, 0, 2, 1]) == Pattern("o4bo!")
    assert not Pattern().metafy(off, on, 5)
