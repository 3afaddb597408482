"""Patterns as values, from text, files, arrays and pickles."""

import copy
import dataclasses
import pickle
import zipfile

import numpy as np
import pytest

import hashlife
from hashlife import HashlifeWarning, InvalidError, Pattern, TooLargeError, load

GLIDER = "bo$2bo$3o!"
FARTHEST = 2**16384


@pytest.mark.parametrize(
    "text",
    [
        "glider",
        " Glider\n",
        GLIDER,
        GLIDER.encode(),
        GLIDER.encode("utf-16"),
        "\ufeffx = 3, y = 3\r\nbo$2bo$3o!\r\n",
        ".O.\n..O\nOOO",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2",
    ],
)
def test_a_name_or_any_format_gives_the_pattern(text):
    assert Pattern(text).coords().tolist() == [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]


def test_every_built_in_name_and_an_apgcode_are_known():
    assert all(Pattern(name) for name in hashlife.patterns())
    assert Pattern("xs4_33") == Pattern("block")
    assert Pattern("acorn").author == "Charles Corderman"


def test_no_text_is_the_empty_pattern():
    for empty in [Pattern(), Pattern(" "), Pattern("diehard")[130], Pattern.from_coords([]), Pattern.from_array([])]:
        assert (bool(empty), empty.population, empty.bounding_box, empty.components()) == (False, 0, None, [])
        assert (empty.coords().shape, empty.to_array().shape, empty[:, :]) == ((0, 2), (0, 0), Pattern())
    assert Pattern(rule="WireWorld").rule == "WireWorld"


@pytest.mark.parametrize(
    ("text", "advice"),
    [("glidr", "did you mean glider"), ("blob", "no such built-in"), ("gun.rle", "hashlife.load reads a file")],
)
def test_a_wrong_name_is_never_read_as_cells(text, advice):
    with pytest.raises(InvalidError, match=advice):
        Pattern(text)


def test_equality_is_by_cells_and_rule_whatever_the_generation():
    block = Pattern("block")
    assert len({block, block[7], Pattern("2o$2o!", rule="23/3")}) == 1
    assert block[7].generation == 7
    assert block not in [block(1, 0), Pattern("block", rule="HighLife"), "block", None]
    with pytest.raises(InvalidError, match="different rules, B3/S23 and B36/S23"):
        block + Pattern("block", rule="HighLife")


def test_the_same_cells_on_another_background_are_another_pattern():
    even, odd = (Pattern(f"#CXRLE Gen={generation}\nx = 1, y = 1, rule = B03/S23\no!") for generation in (0, 1))
    assert (even.background, odd.background, even == odd) == (0, 1, False)


def test_a_pattern_cannot_be_changed():
    glider = before = Pattern(GLIDER)
    glider += Pattern("block")(9, 9)
    assert (before.population, glider.population) == (5, 9)
    assert copy.deepcopy(before) is copy.copy(before) is before
    with pytest.raises(AttributeError):
        glider.generation = 3


def test_ints_pass_the_limit_on_converting_strings():
    far = Pattern(GLIDER)[FARTHEST]
    assert (far.generation, far.bounding_box) == (FARTHEST, [FARTHEST // 4, FARTHEST // 4, 3, 3])
    assert far(-FARTHEST // 4, -FARTHEST // 4) == Pattern(GLIDER)
    assert far[FARTHEST // 4 + 1, FARTHEST // 4] == 1
    assert pickle.loads(pickle.dumps(far)).generation == FARTHEST
    assert repr(far).startswith("<Pattern: 5 cells in 3 x 3 at (")
    for edge in [2**63 - 1, 2**63, 2**64, -(2**63), -(2**63) - 1, -(2**127), 2**127]:
        assert Pattern("o!")(edge, -edge).bounding_box == [edge, -edge, 1, 1]


def test_numpy_integers_serve_as_ints():
    glider = Pattern(GLIDER)
    assert glider[np.int64(4)] == glider(np.uint8(1), np.int32(1))
    assert glider[np.uint64(2**63)].generation == 2**63
    assert glider[np.int8(-100) : np.int8(100), :] == glider


def test_a_crop_may_have_open_ends_or_be_one_cell_wide():
    gun = Pattern("gun")(-10, -3)
    assert gun[:0, :] + gun[0:, :] == gun
    assert gun[-10, :] == gun[-10:-9, -3:6]
    assert not gun[5:2, :]


@pytest.mark.parametrize(
    ("misuse", "error"),
    [
        (lambda p: (p + p(9, 0)[:, 0:1])[-1], InvalidError),
        (lambda p: p[1.5], TypeError),
        (lambda p: p["4"], TypeError),
        (lambda p: p[0:4], TypeError),
        (lambda p: p[1, 2, 3], TypeError),
        (lambda p: p[0:9:2, :], InvalidError),
        (lambda p: p[FARTHEST + 1], TooLargeError),
        (lambda p: p[FARTHEST][1], TooLargeError),
        (lambda p: p(2 * FARTHEST, 0), TooLargeError),
        (lambda p: p(1), TypeError),
        (lambda p: p("rcw", 1), TypeError),
        (lambda p: p("sideways"), InvalidError),
        (lambda p: p + 1, TypeError),
        (lambda p: p.match(4), TypeError),
        (lambda p: p.match(Pattern()), InvalidError),
        (lambda p: p.metafy(p, p, 0), InvalidError),
        (lambda p: p.advance(1, timeout=float("nan")), InvalidError),
        (lambda p: p.to_array([0, 0, -1, 1]), InvalidError),
        (lambda p: p.to_array([0, 0]), InvalidError),
        (lambda p: p.identify("1"), InvalidError),
        (lambda p: p.animate(2**31), TooLargeError),
        (lambda p: p.from_array(np.broadcast_to(np.uint8(1), (10**7, 10**7))), TooLargeError),
        (lambda p: p.from_array(np.ma.array([[1, 1]], mask=[[0, 1]])), InvalidError),
        (list, TypeError),
        (lambda p: Pattern([p]), TypeError),
    ],
)
def test_misuse_raises(misuse, error):
    with pytest.raises(error):
        misuse(Pattern(GLIDER))


def test_arrays_of_any_whole_type_and_layout_give_the_same():
    rows = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])
    for alike in [rows.tolist(), rows.astype(bool), rows.astype(float), rows.astype(">i2"), np.asfortranarray(rows)]:
        assert Pattern.from_array(alike) == Pattern(GLIDER)
    xy = np.argwhere(rows.T)
    for alike in [xy.tolist(), xy.astype("uint8"), xy.astype(float), xy[::-1], np.vstack([xy, xy]), xy.astype(object)]:
        assert Pattern.from_coords(alike) == Pattern(GLIDER)
    assert Pattern(GLIDER).to_array([-1, 2, 5, 1]).tolist() == [[0, 1, 1, 1, 0]]
    assert Pattern(GLIDER).to_array().flags.writeable


def test_a_large_array_of_many_states_comes_back():
    rows = np.random.default_rng(1).integers(0, 4, (700, 1100), dtype="uint8")
    rows[5, 100:900] = 3
    pattern = Pattern.from_array(rows, "WireWorld")
    assert np.array_equal(pattern.to_array([0, 0, 1100, 700]), rows)
    assert Pattern.from_coords(pattern.coords(states=True), "WireWorld") == pattern
    assert pattern.populations == {state: np.count_nonzero(rows == state) for state in (1, 2, 3)}


@pytest.mark.parametrize(
    ("make", "values", "cause"),
    [
        (Pattern.from_coords, [[0.5, 1]], "whole numbers"),
        (Pattern.from_coords, [[np.nan, 1]], "whole numbers"),
        (Pattern.from_coords, [["0", "1"]], "whole numbers"),
        (Pattern.from_coords, [0, 1], "shape"),
        (Pattern.from_coords, [[0, 1], [2]], "one length"),
        (Pattern.from_coords, [[2**63, 1]], "up to 2"),
        (Pattern.from_coords, [[FARTHEST, 1]], "up to 2"),
        (Pattern.from_coords, [[np.inf, 1]], "up to 2"),
        (Pattern.from_coords, [[2**53 + 1, 1.0]], "float"),
        (Pattern.from_coords, [[0, 0, 2]], "no state 2"),
        (Pattern.from_array, [[0, 255]], "no state 255"),
        (Pattern.from_array, [[256]], "from 0 to 255"),
        (Pattern.from_array, [[-1]], "from 0 to 255"),
        (Pattern.from_array, [1, 1], "two dimensions"),
    ],
)
def test_a_bad_array_is_refused_with_the_cause(make, values, cause):
    with pytest.raises(hashlife.HashlifeError, match=cause):
        make(values)


@pytest.mark.parametrize("name", ["gun.rle", "gun.mc.gz", "planeur é.rle"])
def test_a_file_comes_back_whole(tmp_path, name):
    gun = Pattern("gun")[100](-7, 3)
    gun.save(tmp_path / name)
    for path in [tmp_path / name, str(tmp_path / name)]:
        assert (load(path), load(path).generation, load(path).name) == (gun, 100, gun.name)


def test_an_error_in_a_file_names_the_place(tmp_path):
    (tmp_path / "bad.rle").write_text("x = 3, y = 1\n3%!")
    with pytest.raises(InvalidError, match=r"bad\.rle:2: ") as caught:
        load(tmp_path / "bad.rle")
    assert (caught.value.line, str(pickle.loads(pickle.dumps(caught.value)))) == (2, str(caught.value))
    with pytest.raises(FileNotFoundError, match=r"missing\.rle"):
        load(tmp_path / "missing.rle")
    with pytest.raises(InvalidError, match="a folder"):
        load(tmp_path)
    with pytest.raises(InvalidError, match="names no format"):
        Pattern(GLIDER).save(tmp_path / "glider.docx")


def test_what_is_lost_or_doubtful_is_a_warning_at_the_callers_line(tmp_path):
    with pytest.warns(HashlifeWarning, match="does not keep the generation") as caught:
        Pattern("block")[1].save(tmp_path / "block.cells")
    assert caught[0].filename == __file__
    with pytest.warns(HashlifeWarning, match="cut short"):
        Pattern("x = 3, y = 3\nbo$2bo")


def test_a_rule_file_is_found_beside_a_pattern_and_travels_in_its_pickle(fixtures, tmp_path, in_new_process):
    sparks = Pattern("AB$.A!", rule=fixtures / "Sparks.rule")
    assert load(fixtures / "checkpoint-rule-file.mc").rule == sparks.rule == "Sparks"
    (tmp_path / "sparks.pickle").write_bytes(pickle.dumps(sparks))
    script = "import pickle; print(pickle.load(open('sparks.pickle', 'rb'))[2].coords(states=True).tolist())"
    assert in_new_process(script) == str(sparks[2].coords(states=True).tolist())


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickle_keeps_everything(protocol):
    history = Pattern("A2BCD!", rule="LifeHistory", keep_states=True)
    for pattern in [Pattern("gun"), Pattern("gun")[2**40], Pattern(), history]:
        again = pickle.loads(pickle.dumps(pattern, protocol))
        assert (again, again.generation, again.rule, again.name) == (
            pattern,
            pattern.generation,
            pattern.rule,
            pattern.name,
        )


def test_the_first_pickles_still_open(fixtures):
    gun, report, census = pickle.loads((fixtures / "values.pickle").read_bytes())
    assert (gun, gun.generation) == (Pattern("gun")[2**40], 2**40)
    assert (report.period, report.emits[0].displacement, str(report).count("gun of period 30")) == (30, (1, 1), 1)
    # That release kept no list of the largest soups.
    assert census == dataclasses.replace(hashlife.census(5), largest=[])


def test_a_soup_takes_a_symmetry_or_a_size():
    assert hashlife.soup("k_0").bounding_box == [0, 0, 16, 16]
    array = hashlife.soup("k_0", symmetry="D8_4").to_array()
    assert np.array_equal(array, array.T)
    assert hashlife.soup("k_0", size=(30, 20), density=1).population == 600
    with pytest.raises(InvalidError, match="fixed size"):
        hashlife.soup("k_0", "C2_4", size=(8, 8))


def test_lifelibs_idioms_hold():
    block, glider = Pattern("2o$2o!"), Pattern(GLIDER)
    assert block.replace("2o$2o!", GLIDER, dead=block.convolve("3o$3o$3o!")(-1, -1)) == glider
    for theirs, ours in {"rot90": "rccw", "rot180": "flip", "rot270": "rcw", "transpose": "swap_xy"}.items():
        assert glider(theirs) == glider(ours)
    assert (
        sum([block, block(2, 0)])
        == Pattern("4o$4o!")
        == Pattern.from_coords(zip([0, 1, 2, 3] * 2, [0] * 4 + [1] * 4, strict=True))
    )


def test_a_halo_stops_at_the_edge_of_a_grid():
    corner = Pattern.from_coords([(-5, -5)], "B3/S23:P10,10")
    assert corner.halo().coords().tolist() == [[-4, -5], [-5, -4], [-4, -4]]


def test_the_farthest_coordinates_of_an_array_come_back():
    cells = [[2 - 2**60, 2 - 2**60], [2**60 - 2, 2**60 - 2]]
    assert Pattern.from_coords(cells).coords().tolist() == cells


def test_a_history_pattern_keeps_its_marks_and_is_known_by_its_live_cells():
    marked = Pattern("2A2.D$2A!", rule="LifeHistory")
    assert (marked[4, 0], marked[10][4, 0]) == (4, 4)
    assert marked.live_cells() == Pattern("block")
    assert marked.identify().apgcode == "xs4_33"


def test_a_pickle_remembers_that_marks_count():
    for keep_states in [False, True]:
        marked = Pattern("2A2.D$2A!", rule="LifeHistory", keep_states=keep_states)
        report = pickle.loads(pickle.dumps(marked)).identify()
        assert (report.apgcode == "xs4_33") is not keep_states


def test_a_file_is_not_replaced_by_less_than_it_held(tmp_path):
    path, text = tmp_path / "two.rle", "bo$2bo$3o!\n3o!\n"
    path.write_text(text)
    with pytest.warns(HashlifeWarning):
        first = load(path)
    with pytest.raises(InvalidError):
        first.save(path)
    assert path.read_text() == text


def test_a_pattern_of_long_range_is_chosen_from_a_zip_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "ships.zip", "w") as archive:
        archive.writestr("fast.rle", "x = 2, y = 1, rule = R3,C0,S,B2,N@380000000000\n2o!")
        archive.writestr("glider.rle", "bo$2bo$3o!")
    with pytest.raises(InvalidError, match="2 patterns"):
        load(tmp_path / "ships.zip")
    ship = load(tmp_path / "ships.zip" / "fast.rle")
    assert (ship.period, ship.displacement, ship[2**70].population) == (1, (0, 3), 2)


def test_text_beside_a_pattern_is_read_in_its_own_rule(fixtures):
    pattern = load(fixtures / "own-rule.rle")
    assert pattern.replace("B!", "A!") == load(fixtures / "own-rule.rle").replace("B2A!", "3A!") != pattern
