"""A census, here and on a cluster."""

import os
import pickle
import shutil
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from distributed import Client, KilledWorker, LocalCluster

import hashlife
from hashlife import InvalidError, TimeLimitError, census
from hashlife._cluster import FIRST_TASK_SOUPS

TABLE = "@RULE Plain\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n0111000001\n1110000001\n1111000001\n"
DEATHS = "".join(f"1{'1' * live}{'0' * (8 - live)}0\n" for live in (0, 1, 4, 5, 6, 7, 8))


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 3, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


def test_a_census_adds_up_what_identify_says_of_each_soup():
    found, expected = census(30, "s", symmetry="C2_4", first=5), Counter()
    for number in range(5, 35):
        report = hashlife.soup(f"s{number}", "C2_4").identify()
        expected.update(report.census or {})
    assert found.census == expected
    assert (found.soups, found.ranges, found.complete, found.symmetry) == (30, [range(5, 35)], True, "C2_4")
    seed, lifespan = found.longest_lived[0]
    assert hashlife.soup(seed, "C2_4").identify().lifespan == lifespan


def test_own_patterns_are_run_in_place_of_soups():
    found = hashlife.census_of(hashlife.soup(f"k_{number}") for number in range(20))
    assert (found.census, found.symmetry, found.ranges) == (census(20).census, "stdin", [range(1, 21)])
    seed, population = found.largest[0]
    assert hashlife.census_of([hashlife.Pattern(found.patterns[seed])]).largest[0].population == population
    assert pickle.loads(pickle.dumps(found)) == found
    assert "\n@NUM_SOUPS 20\n" in found.haul()
    with pytest.raises(InvalidError, match="different rules"):
        hashlife.census_of([hashlife.Pattern("block"), hashlife.Pattern("block", "HighLife")])


def test_a_cluster_counts_engines_as_this_machine_does(client):
    found = census(1500, rule="B368/S245", client=client)
    assert found == census(1500, rule="B368/S245")
    assert found.growing_soups == len(found.growing) > 5


def test_parts_merge_and_overlaps_do_not():
    first, last = census(40), census(40, first=60)
    assert (first + last).gaps == [range(40, 60)]
    assert first + last + census(20, first=40) == census(100)
    assert first == census(40)
    assert first + first == first + census(10, first=5) == first
    with pytest.raises(InvalidError, match="would count twice"):
        first + census(40, first=20)


def test_a_census_is_kept_in_a_file_or_a_pickle(fixtures, tmp_path):
    old = hashlife.load_census(fixtures / "census.json")
    assert (old.soups, old.census["xp2_7"], old.growing[0].kind, len(old.unresolved)) == (6, 16, "puffer", 1)
    assert old.uncounted == ["k_826", "k_340316"]
    old.save(tmp_path / "again.json.gz")
    assert hashlife.load_census(tmp_path / "again.json.gz") == pickle.loads(pickle.dumps(old)) == old


def test_a_census_shows_as_a_table():
    found = census(200)
    frame = pd.DataFrame(found.columns()).set_index("name")
    assert frame.loc["block", "count"] == found.census["xs4_33"]
    assert ">xs4_33</td>" in found._repr_html_()
    assert repr(found).startswith("200 soups left")


def test_no_soups_are_an_empty_census(client):
    assert census(0) == census(0, client=client)
    assert "left no objects" in census(0)._repr_html_()


@pytest.mark.parametrize("is_spread", [False, True])
def test_a_stopped_search_goes_on_from_its_file(client, tmp_path, is_spread):
    where = {"client": client if is_spread else None, "file": tmp_path / "census.json"}
    with pytest.raises(TimeLimitError) as caught:
        census(10**9, timeout=1.5, **where)
    partial = caught.value.partial
    assert (partial, partial.complete) == (hashlife.load_census(where["file"]), False)
    soups = max([0, *(done.stop for done in partial.ranges)]) + 100
    assert census(soups, **where) == census(soups)


def test_a_worker_that_is_killed_midway_changes_nothing(client):
    victims = list(client.run(os.getpid).values())[:1]

    def kill_one(share):
        if 0.2 < share < 1 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    assert census(20_000, client=client, progress=kill_one) == census(20_000)
    assert not victims


def test_a_lost_cluster_leaves_what_it_found():
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(scheduler_kwargs={"allowed_failures": 0}, **options) as cluster, Client(cluster) as client:
        victims = list(client.run(os.getpid).values())

        def kill_it(share):
            # The first two tasks are brief, and a worker that dies idle is only replaced.
            if round(share * 10**9) >= 2 * FIRST_TASK_SOUPS and any(client.processing().values()) and victims:
                os.kill(victims.pop(), signal.SIGKILL)

        with pytest.raises(KilledWorker) as caught:
            census(10**9, client=client, progress=kill_it, timeout=60)
    partial = caught.value.partial
    assert partial.census == sum(census(len(done), first=done.start) for done in partial.ranges).census != {}


def test_a_census_file_serves_one_search_at_a_time(tmp_path):
    file, refusals = tmp_path / "census.json", []

    def search_again(_share):
        with pytest.raises(InvalidError, match="another run") as caught:
            census(10, file=file)
        refusals.append(caught.value)

    census(20, file=file, progress=search_again)
    assert refusals
    assert census(30, file=file) == census(30)


def test_workers_need_no_rule_file(client, tmp_path):
    rule = tmp_path / "Plain.rule"
    rule.write_text(TABLE + DEATHS)
    spread = census(300, rule=rule, client=client)
    assert (spread, spread.rule, spread.census) == (census(300, rule=rule), "Plain", census(300).census)


def test_a_workers_refusal_reaches_the_caller(client):
    for spread in [None, client]:
        with pytest.raises(InvalidError, match="explo"):
            census(1000, rule="Seeds", client=spread)


def test_numpy_integers_do_not_wrap_round():
    assert census(np.uint8(10), first=np.uint8(250)) == sum([census(4, first=250), census(6, first=254)])


def test_searches_wait_for_each_others_memory():
    hashlife.set_memory_limit("100MiB")
    with ThreadPoolExecutor(3) as pool:
        assert sum(pool.map(lambda first: census(300, first=first), [0, 300, 600])) == census(900)


def test_a_census_that_cannot_be_saved_is_not_lost(tmp_path):
    (folder := tmp_path / "gone").mkdir()
    with pytest.raises(FileNotFoundError) as caught:
        census(20, file=folder / "x.json", progress=lambda share: share == 1 and shutil.rmtree(folder, True))
    assert caught.value.partial == census(20)
