"""The viewer, as far as Python sees it. tests/browser drives its page."""

import json
import urllib.error
import urllib.request

import pytest

import hashlife
from hashlife import InvalidError, Pattern

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def act(viewer, action):
    DIRECT.open(viewer.url + "act", json.dumps(action).encode()).close()


@pytest.fixture
def viewer():
    viewer = Pattern("2o$o!").view(open_browser=False, block=False)
    yield viewer
    viewer.close()


def test_what_is_drawn_on_the_page_comes_back_and_is_kept(viewer, state_folder):
    act(viewer, {"edit": {"edit": {"draw": {"origin": {"x": "1", "y": "1"}, "cells": [[0, 0]], "state": 1}}}})
    assert viewer.pattern == Pattern("block")
    assert viewer.url in viewer._repr_html_()
    viewer.close()
    assert [hashlife.load(file) for file in state_folder.glob("hashlife/drawings/*.mc")] == [Pattern("block")]


def test_a_later_pattern_goes_to_the_same_page_and_can_be_undone(viewer):
    far = Pattern("gun")[2**40]
    assert far.view(open_browser=False, block=False) is viewer
    assert (viewer.pattern, viewer.pattern.generation) == (far, 2**40)
    act(viewer, "undo")
    assert viewer.pattern == Pattern("2o$o!")
    with pytest.raises(InvalidError, match="another port"):
        far.view(port=1, open_browser=False, block=False)


def test_closing_frees_the_port_and_the_memory_and_keeps_the_pattern(viewer):
    in_use = hashlife.memory_in_use()
    viewer.close()
    assert hashlife.memory_in_use() <= in_use - hashlife.memory_limit() // 5
    assert viewer.pattern == Pattern("2o$o!")
    with pytest.raises(urllib.error.URLError):
        DIRECT.open(viewer.url)


def test_a_script_opens_the_page_and_waits_for_ctrl_c(in_new_process):
    script = """
        import _thread, threading, urllib.request, webbrowser, hashlife
        def launch(url):
            print(url)
            print(urllib.request.urlopen(url).read())
            threading.Timer(0.2, _thread.interrupt_main).start()
        webbrowser.open = launch
        print(hashlife.Pattern("gun").view().pattern.population)
    """
    url, _, launched, page, population = in_new_process(script).splitlines()
    assert (url[:17], launched[:5], population) == ("http://127.0.0.1:", "file:", "36")
    assert url in page
