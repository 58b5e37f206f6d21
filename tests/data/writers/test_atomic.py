import errno
import os
import stat
import subprocess
import sys

import pytest

from svmstudio.base import InputError
from svmstudio.data.writers.atomic import write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")
PRELUDE = "import os, pathlib, sys; from svmstudio.data.writers.atomic import write_atomically; "


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "work.json"
    path.write_bytes(b"old")
    return path


def raising(error):
    def fail(*_):
        raise error

    return fail


def test_it_replaces_and_leaves_nothing_else(old):
    write_atomically(old, b"new")
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize(
    ("error", "raised", "words"),
    [
        (OSError(errno.ENOSPC, ""), InputError, "disk is full"),
        (KeyboardInterrupt(), KeyboardInterrupt, None),
    ],
)
def test_a_failure_keeps_the_old_file_and_leaves_no_litter(
    old, monkeypatch, step, error, raised, words
):
    monkeypatch.setattr(os, step, raising(error))
    with pytest.raises(raised, match=words):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_kill_in_mid_write_keeps_the_old_file(old):
    code = "os.fsync = lambda _: os._exit(9); write_atomically(pathlib.Path(sys.argv[1]), b'new')"
    assert subprocess.run([sys.executable, "-c", PRELUDE + code, old], timeout=60).returncode == 9
    assert old.read_bytes() == b"old"


@posix
def test_permissions_are_kept_and_a_new_file_has_the_usual_ones(old):
    write_atomically(old.with_name("new"), b"new")
    assert old.with_name("new").stat().st_mode == old.stat().st_mode
    old.chmod(0o662)
    write_atomically(old, b"new")
    assert stat.S_IMODE(old.stat().st_mode) == 0o662


def test_a_read_only_file_is_kept(old):
    old.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"


@posix
def test_a_link_is_followed(old):
    link = old.with_name("link")
    link.symlink_to(old.name)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert old.read_bytes() == b"new"


@posix
def test_a_pipe_is_written_into(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(tmp_path / "pipe", b"new")
        assert reader.read() == b"new"


@posix
def test_redirected_standard_output_is_added_to(old):
    code = "write_atomically(pathlib.Path('/dev/stdout'), b' new')"
    with old.open("ab") as output:
        subprocess.run(
            [sys.executable, "-c", PRELUDE + code], stdout=output, check=True, timeout=60
        )
    assert old.read_bytes() == b"old new"


@posix
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent/file", "does not exist"),
        (".", "is a folder"),
        ("x" * 300, "too long"),
        ("a\0", "not a valid file name"),
    ],
)
def test_a_bad_path_is_refused_with_its_cause(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_atomically(tmp_path / name, b"new")
    assert not list(tmp_path.iterdir())
