"""A damaged or unwritable cache costs only time."""

import errno
import runpy
import sys
import tempfile
from pathlib import Path

import numpy as np
import platformdirs
import pytest
from numba.core import caching, config

from svmstudio.base.compiling import IfNotCached, NotCached, using

SOURCE = """
from svmstudio.base.compiling import compiled
@compiled
def total(values):
    return values[0] + values[-1]
"""
DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "partly zeroed": lambda content: content[:100] + bytes(40) + content[140:],
}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def total(tmp_path, cache):
    """A function that calls a loop as a new process would, with nothing in memory."""
    (tmp_path / "loop.py").write_text(SOURCE)

    def call(values, policy=IfNotCached.COMPILE):
        with using(policy):
            return runpy.run_path(str(tmp_path / "loop.py"), run_name=__name__)["total"](values)

    return call


def fill_disk(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_file_is_written_afresh(total, cache, suffix, damage):
    total(np.ones(2))
    (path,) = cache.rglob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(NotCached):  # This is what makes the window start its helper.
        total(np.ones(2), IfNotCached.RAISE)
    assert total(np.ones(2)) == 2
    assert total(np.ones(2), IfNotCached.RAISE) == 2


@pytest.mark.parametrize("step", ["_save_index", "_save_data"])
def test_a_full_disk_does_not_stop_a_call(total, monkeypatch, step):
    monkeypatch.setattr(caching.IndexDataCacheFile, step, fill_disk)
    assert total(np.ones(2)) == 2


def test_a_half_finished_save_does_not_bring_back_old_code(total, tmp_path, monkeypatch):
    total(np.ones(2))
    (tmp_path / "loop.py").write_text(SOURCE.replace("+", "+ 10 *"))
    monkeypatch.setattr(caching.IndexDataCacheFile, "_save_data", fill_disk)
    assert [total(np.ones(2)), total(np.ones(2))] == [11, 11]


def test_a_loop_runs_where_no_folder_can_be_written(total, monkeypatch):
    monkeypatch.setattr(Path, "mkdir", fill_disk)
    assert total(np.ones(2)) == 2


@pytest.fixture
def user_cache(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(config, "CACHE_DIR", "")
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_: tmp_path / "user")
    return tmp_path / "user"


def test_a_folder_that_cannot_be_written_is_tried_once(total, user_cache, monkeypatch):
    tries, write_bytes = [], Path.write_bytes

    def refuse_beside_the_source(path, content):
        if path.parent.name == "__pycache__":
            tries.append(path)
            raise PermissionError
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", refuse_beside_the_source)
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("This could hang."))
    assert total(np.ones(2)) == 2
    assert len(tries) == 1
    assert len(list(user_cache.rglob("*.nbc"))) == 1


def test_a_moved_bundle_keeps_its_loops_but_a_changed_one_does_not(
    tmp_path, user_cache, monkeypatch
):
    def total_in(place, source, policy):
        (path := tmp_path / place / "solvers" / "loop.py").parent.mkdir(parents=True)
        path.write_text(source)
        with using(policy):
            return runpy.run_path(str(path), run_name=__name__)["total"](np.ones(2))

    monkeypatch.setattr(sys, "frozen", True, raising=False)
    total_in("downloads", SOURCE, IfNotCached.COMPILE)
    assert total_in("moved", SOURCE, IfNotCached.RAISE) == 2
    with pytest.raises(NotCached):
        total_in("newer", SOURCE.replace("[0]", "[1]"), IfNotCached.RAISE)
    assert not list(tmp_path.rglob("__pycache__"))
