"""Timeouts, Ctrl-C, progress, threads and memory."""

import _thread
import gc
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import hashlife
from hashlife import InvalidError, MemoryLimitError, Pattern, TimeLimitError, TooLargeError

FOR_EVER = 2**40
MIB = 1 << 20


def noise(seed, side):
    return hashlife.soup(seed, size=(side, side))


ENDLESS = {
    "advance": lambda chaos, **watch: chaos.advance(FOR_EVER, **watch),
    "series": lambda chaos, **watch: chaos.series(FOR_EVER, **watch),
    "animate": lambda chaos, **watch: chaos.animate(9, FOR_EVER, **watch),
    "census": lambda _, **watch: hashlife.census(10**12, **watch),
    "convolve": lambda _, **watch: noise("a", 2000).convolve(noise("b", 2000), **watch),
}
UNTIMED = {
    "index": lambda chaos: chaos[FOR_EVER],
    "identify": lambda chaos: chaos.identify(timeout=None),
}


@pytest.mark.parametrize("call", ENDLESS)
def test_a_timeout_ends_a_long_call(chaos, call):
    with pytest.raises(TimeLimitError):
        ENDLESS[call](chaos, timeout=0.2)


@pytest.mark.parametrize("call", ENDLESS | UNTIMED)
def test_ctrl_c_ends_a_long_call_and_harms_nothing(chaos, call):
    # The timer's thread runs only if the call lets go of the GIL.
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        (ENDLESS | UNTIMED)[call](chaos)
    assert Pattern("gun")[2**40].population == 183251938004
    assert chaos[3] == chaos[1][2]


def test_a_stopped_run_keeps_what_it_reached(chaos):
    with pytest.raises(TimeLimitError) as caught:
        chaos.advance(FOR_EVER, timeout=0.1)
    reached = caught.value.partial
    assert reached == chaos[reached.generation]
    assert reached(1, 1) + reached


def test_progress_rises_to_one(chaos, capsys):
    shares = []
    chaos.series(100, every=10, progress=shares.append)
    assert shares == [tenth / 10 for tenth in range(11)]
    chaos.advance(10, progress=True)
    assert "100%" in capsys.readouterr().err


def test_an_error_from_progress_ends_the_call(chaos):
    def give_up(_):
        raise LookupError

    with pytest.raises(LookupError):
        chaos.advance(FOR_EVER, progress=give_up)


def test_a_call_that_waits_for_another_thread_keeps_its_timeout(chaos):
    started, finished = threading.Event(), threading.Event()

    def until_finished(_):
        started.set()
        if finished.is_set():
            raise LookupError

    with ThreadPoolExecutor() as pool:
        endless = pool.submit(chaos.identify, None, progress=until_finished)
        started.wait()
        with pytest.raises(TimeLimitError):
            chaos.advance(FOR_EVER, timeout=0.1)
        finished.set()
        assert isinstance(endless.exception(), LookupError)


def test_threads_get_the_answers_of_one():
    def population(number):
        return hashlife.soup(f"k_{number}", rule=["Life", "HighLife", "Star Wars"][number % 3])[200].population

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(population, range(90))) == list(map(population, range(90)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_forked_worker_runs_what_its_parent_ran_on_threads(in_new_process):
    script = """
        import multiprocessing, os
        os.environ["HASHLIFE_METHOD"] = "tiles"
        import hashlife
        soup = hashlife.soup("k_0", size=(2000, 2000))
        def population(generations): return soup[generations].population
        expected = population(300)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.map(population, [300]) == [expected])
    """
    assert in_new_process(script) == "True"


@pytest.mark.parametrize(
    "request_", [Pattern.coords, Pattern.to_array, Pattern.rle_string, Pattern.components, lambda p: p.series(2**40, 1)]
)
def test_an_answer_too_large_to_give_is_refused(request_):
    with pytest.raises(TooLargeError):
        request_(Pattern("gun")[2**40])


def test_parts_too_many_to_list_can_be_taken_one_by_one():
    assert next(Pattern("gun")[2**40].iter_components()).population < 30
    with pytest.raises(TooLargeError, match="nearer to the origin"):
        Pattern("o!")(2**70, 0).coords()


def test_one_limit_holds_for_all_rules():
    hashlife.set_memory_limit("8MiB")
    kept = [hashlife.soup("k_0", rule=rule, size=(200, 200))[2**14] for rule in ["B3/S23", "B38/S23", "B3/S238"]]
    assert hashlife.memory_in_use() <= hashlife.memory_limit() == 8 * MIB
    with pytest.raises(MemoryLimitError, match="set_memory_limit"):
        noise("large", 9000)
    hashlife.set_memory_limit(200 * MIB)
    assert kept[0] == noise("k_0", 200)[2**14]


def test_dropping_a_pattern_frees_it():
    gc.collect()
    small, large = Pattern("glider"), noise("large", 6000)
    with pytest.raises(MemoryLimitError):
        hashlife.set_memory_limit(4 * MIB)
    assert hashlife.memory_in_use() > 4 * MIB
    del large
    hashlife.free_memory()
    assert hashlife.memory_in_use() < 2 * MIB
    assert small.population == 5


def test_dropped_patterns_make_room_for_new_ones():
    hashlife.set_memory_limit("8MiB")
    small = Pattern("glider")
    assert all((noise(f"k_{number}", 3000) + small).population > 10**6 for number in range(20))


@pytest.mark.parametrize("size", [1000, -1, "lots", "512"])
def test_a_size_with_no_unit_or_no_sense_is_refused(size):
    with pytest.raises(InvalidError, match="512MiB"):
        hashlife.set_memory_limit(size)


def test_a_limit_past_the_machine_is_lowered():
    with pytest.warns(hashlife.HashlifeWarning, match="lowered"):
        hashlife.set_memory_limit(2**70)
    assert hashlife.memory_limit() < 2**50


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_during_another_threads_call_raises_and_does_not_hang(in_new_process):
    script = """
        import os, threading, hashlife
        chaos, glider, started = hashlife.soup("a", rule="Seeds"), hashlife.Pattern("glider"), threading.Event()
        progress = lambda share: share > 0 and started.set()
        threading.Thread(target=lambda: chaos.identify(100, progress=progress), daemon=True).start()
        started.wait()
        if os.fork() == 0:
            try:
                glider[4]
            except hashlife.HashlifeError as error:
                print(error, flush=True)
        else:
            os.wait()
        os._exit(0)
    """
    assert "was forked" in in_new_process(script)
