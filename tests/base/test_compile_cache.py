"""A damaged or unwritable cache costs only time."""

import errno
import runpy

import numpy as np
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


def fill_disk(*_):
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
    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", fill_disk)
    assert total(np.ones(2)) == 2
