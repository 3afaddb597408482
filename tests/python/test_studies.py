"""Objects, collisions, circuits, rewinding, and lifelib's idioms."""

import pickle
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest

import hashlife
from hashlife import InvalidError, Pattern

GLIDER = Pattern("glider")
BLOCK = Pattern("block")


def test_a_report_has_the_infobox():
    report = Pattern("pulsar").identify()
    assert (report.stator, report.rotor, report.cell_periods) == (24, 64, {1: 24, 3: 64})
    assert (report.symmetry, report.min_rule) == ("D8_1", "B3ainq/S2-cn3ejnr")
    assert pickle.loads(pickle.dumps(report)) == report


def test_objects_give_back_their_cells():
    pattern = GLIDER("rcw", 30, 2)[1] + BLOCK + Pattern("o!")(9, 9)
    found = pattern.objects()
    assert (found.count, found.census, found.left_over) == (2, {"xq4_153": 1, "xs4_33": 1}, Pattern("o!")(9, 9))
    for placed in found.objects:
        shape = Pattern(placed.apgcode)[placed.phase](placed.orientation)
        pattern -= shape(placed.x - shape.bounding_box[0], placed.y - shape.bounding_box[1])
    assert pattern == found.left_over
    assert "2 objects" in repr(found)


def test_a_synthesis_is_found_and_rewound():
    best = Pattern("beehive").syntheses(2)[0]
    assert (best.ships, best.report.name, best.report.synthesis) == (2, "beehive", (2, 2))
    assert best.pattern[-(10**30)][10**30 + best.contact + best.duration].apgcode == "xs6_696"
    assert [hit.report.name for hit in GLIDER.collide("block", makes=BLOCK)] == ["block"]
    with pytest.raises(InvalidError, match=r"the block at .* would have met"):
        (BLOCK + GLIDER(20, 20))[-200]


def test_a_circuit_has_a_datasheet():
    sheet = Pattern("bo$2bo$3o2$4b2o$4bobo$6bo$6b2o!").circuit()
    assert (sheet.restored, sheet.repeat_time, sheet.outputs, sheet.inputs[0].name) == (True, 14, [], "glider")
    wreck = GLIDER.collide(BLOCK)[0].pattern.circuit()
    assert (wreck.restored, wreck.repeat_time, wreck.lost[0].name) == (False, None, "block")


def test_a_damaged_pattern_among_many_names_its_line():
    with pytest.raises(InvalidError) as raised:
        hashlife.read_all("3o!\nx = 3, y = 1\n3%!")
    assert raised.value.line == 3


def test_a_pattern_is_made_from_another_in_any_rule():
    later = GLIDER(5, -7)[3]
    other = Pattern(later, "HighLife")
    assert (other.rule, other.generation, other.coords().tolist()) == ("B36/S23", 3, later.coords().tolist())
    assert Pattern(later) == later


def test_an_array_of_coordinates_gives_states():
    assert GLIDER[np.array([[1, 0], [0, 0], [2**50, 2]])].tolist() == [1, 0, 0]
    assert GLIDER[np.int64(4)] == GLIDER(1, 1)
    with pytest.raises(InvalidError, match="shape"):
        GLIDER[np.array([1, 2, 3])]


def test_these_have_the_values_that_lifelib_gives():
    assert (GLIDER(3, 5) * BLOCK(1, 1)).bounding_box == [113, 177, 66, 66]
    assert (GLIDER.centre().bounding_box, BLOCK.centre().bounding_box) == ([-1, -1, 3, 3], [-1, -1, 2, 2])
    assert [pattern.wechsler for pattern in (GLIDER("rcw"), Pattern("r-pentomino"), Pattern())] == ["153", "172", "0"]
    assert GLIDER.stream([-8, 30, 7]) == GLIDER[8] + GLIDER[-22]


def test_patterns_are_ordered_as_sets():
    both = GLIDER + BLOCK(9, 9)
    assert all([GLIDER <= GLIDER < both, both >= GLIDER, both > GLIDER])
    assert not any([GLIDER < GLIDER, both <= GLIDER, BLOCK <= GLIDER])
    assert (both.nonempty(), both.empty(), Pattern().nonempty()) == (True, False, False)


def test_digests_ignore_place_and_then_orientation():
    assert GLIDER.digest() == GLIDER(2**70, -5).digest() != GLIDER("rcw").digest()
    assert GLIDER.octodigest() == GLIDER("flip_x", 3, 3).octodigest() != GLIDER[1].octodigest()


def test_a_halo_says_which_cells_are_near():
    blocks = BLOCK + BLOCK(3, 0) + BLOCK(20, 0)
    assert [part.population for part in blocks.components(halo="5o$5o$5o$5o$5o!")] == [8, 4]
    assert len(GLIDER.components(halo="bo$3o$bo!")) == 2
    assert blocks.match(BLOCK, halo="5o$5o$5o$5o$5o!").coords().tolist() == [[20, 0]]


def test_only_a_ship_makes_a_stream():
    with pytest.raises(InvalidError, match="kind is gun"):
        Pattern("gun").stream([0, 30, 0])


def test_a_figure_has_labels_and_a_strip():
    marked = Pattern('#C [[ LABEL 1 -2 8 "Жизнь" ]]\n3o!')(10, 0)
    assert marked.labels == [(11, -2, "Жизнь")]
    svg = ElementTree.fromstring(marked.picture("svg", strip=[0, 1], labels=marked.labels, cell_size=30).data)
    assert [text.text for text in svg.iterfind(".//{*}text")] == ["Жизнь", "Generation 0", "Жизнь", "Generation 1"]
    assert marked.picture(period_map=True, title="Ζωή").data.startswith(b"\x89PNG")
