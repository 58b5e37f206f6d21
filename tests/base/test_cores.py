import os
import threading
from functools import partial

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from svmstudio.base import InputError, run_to_end
from svmstudio.base.cores import all_results, cores, in_parallel, own_threads, shared_map
from tests.support.processes import python

needs_two_cores = pytest.mark.skipif(cores() < 2, reason="There is only one core.")


def blas_threads():
    return max(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")


def test_the_limit_on_blas_is_the_limit_on_threads():
    with threadpool_limits(1):
        assert set(shared_map(lambda _: threading.get_ident(), range(50))) == {
            threading.get_ident()
        }


@needs_two_cores
def test_two_cores_work_at_once_and_the_results_keep_their_order():
    both = threading.Barrier(2, timeout=30)

    def square(number):
        both.wait()
        return number**2

    with threadpool_limits(2):
        assert shared_map(square, range(6)) == [0, 1, 4, 9, 16, 25]


@needs_two_cores
def test_blas_gets_its_threads_back_after_an_error_in_a_nested_block():
    with threadpool_limits(2):
        with pytest.raises(ZeroDivisionError), own_threads() as n_cores:
            assert n_cores == 2
            shared_map(lambda number: 1 / number, range(-3, 3))
        assert blas_threads() == 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="This system cannot fork.")
def test_a_forked_process_can_share_work(environment):
    script = """
import os
from svmstudio.base.cores import shared_map
shared_map(abs, range(9))
if not os.fork():
    os._exit(sum(shared_map(abs, range(-4, 0))))
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert python(environment, "-c", script).stdout == "10\n"


def test_the_first_task_names_the_error_even_if_a_later_one_fails_sooner():
    second_has_failed = threading.Event()

    def fail(name):
        while name == "first" and not second_has_failed.is_set():
            yield
        second_has_failed.set()
        raise InputError(name)

    with pytest.raises(InputError, match="first"):
        run_to_end(all_results([partial(fail, "first"), partial(fail, "second")], 2))


def test_dropping_parallel_work_stops_its_threads():
    threads = set()

    def endless():
        threads.add(threading.current_thread())
        while True:
            yield

    work = in_parallel([endless] * 4, 2)
    while len(threads) < 2:
        next(work)
    work.close()
    for thread in threads:
        thread.join(10)
        assert not thread.is_alive()


@needs_two_cores
def test_scipy_s_blas_is_held_to_one_thread_even_if_it_is_imported_late(environment):
    script = """
from threadpoolctl import threadpool_info
from svmstudio.base.cores import own_threads
with own_threads():
    import scipy.linalg
    print(max(each["num_threads"] for each in threadpool_info()))
"""
    unlimited = {name: value for name, value in environment.items() if "THREADS" not in name}
    assert python(unlimited, "-c", script).stdout == "1\n"
