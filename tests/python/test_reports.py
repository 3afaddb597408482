"""Reports, series and pictures."""

import io
import pickle
from fractions import Fraction

import matplotlib.figure
import matplotlib.image
import pandas as pd
import pytest

import hashlife
from hashlife import InvalidError, Pattern, TimeLimitError

HOSTILE = "#N <script>alert(1)</script> $x$\n2o$2o!"


def test_a_report_has_ints_and_fractions():
    gun = Pattern("gun").identify(timeout=60)
    assert (gun.kind, gun.proved, gun.period, gun.growth, gun.apgcode) == ("gun", True, 30, Fraction(1, 6), None)
    assert gun.emits == [("xq4_153", 1, (1, 1))]
    acorn = Pattern("acorn").identify(timeout=None)
    assert (acorn.lifespan, acorn.final_population, acorn.census["xq4_153"]) == (5206, 633, 13)
    assert pickle.loads(pickle.dumps(acorn)) == acorn
    assert "stabilizes after 5,206 generations" in repr(acorn)


def test_a_report_far_away_is_exact():
    far = 2**16000
    blinker = Pattern("3o!")(far, -far).identify()
    assert (blinker.envelope, blinker.mod, blinker.heat) == ([far, -far - 1, 3, 3], 1, 4.0)


def test_a_glider_knows_its_motion():
    glider = Pattern("glider")
    assert (glider.period, glider.displacement, glider.apgcode) == (4, (1, 1), "xq4_153")
    assert glider[glider.period] == glider(*glider.displacement)
    assert Pattern("diehard").apgcode is None


def test_an_expected_period_is_judged():
    pulsar = Pattern("pulsar")
    assert [pulsar.identify(expect=period).expected for period in (3, 6, None)] == [True, False, None]


def test_a_search_that_runs_out_of_time_claims_nothing(chaos, monkeypatch):
    report = chaos.identify(timeout=0.2)
    assert (report.kind, report.proved, report.period) == ("unknown", False, None)
    assert isinstance(report.searched.generation, int)
    monkeypatch.setattr(Pattern, "identify", lambda _: report)
    with pytest.raises(TimeLimitError, match="nothing was proved"):
        _ = chaos.period


def test_each_position_that_is_found_holds_a_copy():
    ash, glider = Pattern("acorn")[5206], Pattern("glider")
    found = ash.find(glider, limit=20)
    assert (found.count, len(found.positions), found.object_period) == (13, 13, 4)
    for x, y, orientation, phase in found.positions:
        copy = glider[phase](orientation)
        left, top, _, _ = copy.bounding_box
        assert not copy(x - left, y - top) - ash
    assert not ash.find(Pattern("lwss"))


def test_a_name_stays_text_in_a_table():
    html = Pattern(HOSTILE).identify()._repr_html_()
    assert "&lt;script&gt;alert(1)" in html
    assert "<script>" not in html + hashlife.census(3, seed="<script>")._repr_html_()


def test_a_series_goes_into_pandas_and_matplotlib():
    series = Pattern("diehard").series(131, every=10)
    frame = pd.DataFrame(series)
    assert frame["generation"].tolist() == [*range(0, 131, 10), 131]
    assert frame["population"].tolist() == [Pattern("diehard")[n].population for n in frame["generation"]]
    assert frame["width"].isna().tolist() == [False] * 13 + [True] * 2
    (line,) = matplotlib.figure.Figure().subplots().plot("generation", "population", data=series)
    assert list(line.get_ydata()) == series["population"]


def test_pandas_keeps_a_far_box_exact_beside_an_empty_sample():
    far = 2**60 + 1
    frame = pd.DataFrame(Pattern("o!")(far, 0).series(1))
    assert list(frame.x) == [far, None]


def test_an_emitter_reports_its_debris():
    clean, beside_a_pi = Pattern("gun").identify(), (Pattern("gun") + Pattern("3o$obo$obo!")(-200, 200)).identify()
    assert (clean.debris, clean.lifespan) == ({}, 0)
    assert (beside_a_pi.debris, beside_a_pi.lifespan) == (Pattern("3o$obo$obo!").identify().census, 173)


def test_a_series_may_double_or_watch_a_region():
    gun = Pattern("gun")
    assert gun.series(2**100, log=True)["population"][41] == gun[2**40].population
    assert gun.series(60, 30, region=[0, 0, 36, 9])["population"] == [36, 36, 36]
    assert len(gun.series(10**6)["generation"]) == 1001
    with pytest.raises(InvalidError):
        gun.series(10, every=0)


def test_a_pattern_shows_as_a_picture_at_any_size():
    for pattern in [Pattern(), Pattern("glider"), Pattern("gun")[2**1000], Pattern("BA3C!", rule="WireWorld")]:
        height, width, _ = matplotlib.image.imread(io.BytesIO(pattern._repr_png_())).shape
        assert max(height, width) <= 500


def test_a_picture_shows_the_cells_asked_for():
    picture = Pattern("o$bo!").picture(size=(40, 40), viewport=[0, 0, 2, 2], theme="dark")
    pixels = matplotlib.image.imread(io.BytesIO(picture.data))[10::20, 10::20, :3].mean(axis=2)
    assert (pixels > 0.5).tolist() == [[True, False], [False, True]]
    assert b"&lt;b&gt;" in Pattern("block").picture("svg", title="<b>").data


def test_an_animation_shows_inline_and_saves(tmp_path):
    animation = Pattern("lwss").animate(8, follow=True, counter=True)
    assert 'src="data:image/gif;base64,R0lGOD' in animation._repr_html_()
    animation.save(tmp_path / "lwss.gif")
    assert (tmp_path / "lwss.gif").read_bytes() == animation.data
    with pytest.raises(InvalidError, match=r"end the name in \.gif"):
        animation.save(tmp_path / "lwss.png")


def test_a_pattern_that_has_yet_to_settle_has_no_period_of_its_own():
    seed = Pattern("3o$o!")
    assert (seed.period, seed.displacement, seed.apgcode) == (None, None, None)
    assert (seed.identify().apgcode, seed[3].apgcode, seed[3].period) == ("xs6_696", "xs6_696", 1)


def test_engines_and_growth_laws_have_ints_and_fractions():
    both = (Pattern("gun")(1000, 300) + Pattern("blinker-puffer")).identify(timeout=120)
    assert [(engine.kind, engine.period) for engine in both.engines] == [("puffer", 8), ("gun", 30)]
    assert (both.growth_law, both.trend) == ((1, Fraction(13, 24), ()), None)
    filler = Pattern("max").identify(timeout=120)
    assert (filler.kind, filler.growth_law.coefficient, filler.filling) == ("quadratic", Fraction(1, 4), "still")
    assert sorted(filler.corners) == [(-1, 0, 2), (0, -1, 2), (0, 1, 2), (1, 0, 2)]
    assert [filler.population_formula(time) for time in (1, 10**9 + 7)] == [None, Pattern("max")[10**9 + 7].population]
    assert Pattern("replicator").identify(timeout=120).trend == ("replicator", 2**100)
