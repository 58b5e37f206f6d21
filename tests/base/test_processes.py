"""Long library calls, in helper processes and on threads."""

import os
import subprocess
import sys
import threading
from importlib import import_module

import numpy as np
import psutil
import pytest
from threadpoolctl import threadpool_info

import svmstudio
from svmstudio.base import in_thread, run_to_end
from svmstudio.base.processes import helper_processes, in_process


def test_dropped_work_is_stopped_and_the_next_gets_a_new_process():
    with helper_processes():
        helper = psutil.Process(run_to_end(in_process(in_thread, os.getpid)))
        assert helper.pid != os.getpid()
        endless = in_process(in_thread, lambda: threading.Event().wait())
        next(endless)
        endless.close()
        assert run_to_end(in_process(in_thread, os.getpid)) not in (helper.pid, os.getpid())
        assert not helper.is_running()


def test_a_helper_that_dies_is_reported_and_replaced():
    with helper_processes():
        with pytest.raises(svmstudio.InputError, match="process was stopped"):
            run_to_end(in_process(in_thread, lambda: os._exit(1)))
        assert run_to_end(in_process(in_thread, lambda: 7)) == 7


def test_one_thread_s_call_never_waits_for_another_s():
    release, results = threading.Event(), []
    blocked = in_thread(release.wait)
    next(blocked)
    other = threading.Thread(target=lambda: results.append(run_to_end(in_thread(lambda: 7))))
    other.start()
    other.join(60)
    release.set()
    assert results == [7]


@pytest.mark.parametrize("kernel", ["rbf", "exp(-dist)"])
def test_a_large_linear_system_gives_the_same_answer_in_a_helper(kernel):
    X = np.random.default_rng(0).normal(size=(1600, 2))
    with helper_processes():
        there = svmstudio.fit(X, X[:, 0] > 0, model="rls", kernel=kernel)
    here = svmstudio.fit(X, X[:, 0] > 0, model="rls", kernel=kernel)
    np.testing.assert_allclose(there.decision_function(X), here.decision_function(X), atol=1e-8)


def test_a_script_without_a_main_guard_is_not_run_again(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import os\n"
        "from svmstudio.base import processes, slices\n"
        "print('started', flush=True)\n"
        "with processes.helper_processes():\n"
        "    work = processes.in_process(slices.in_thread, os.getpid)\n"
        "    print(slices.run_to_end(work) != os.getpid())\n"
    )
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (result.stdout.split(), result.stderr) == (["started", "True"], "")


def _most_threads():
    import_module("scipy.linalg")
    return max(library["num_threads"] for library in threadpool_info())


def test_a_bundle_s_helper_has_one_thread(monkeypatch):
    monkeypatch.setattr(sys, "frozen", False, raising=False)  # If true, no Python would be started.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.delenv(name)
    with helper_processes():
        assert run_to_end(in_process(in_thread, _most_threads)) == 1
