import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import threadpoolctl
import weft


def product():
    return weft.matmul(np.float32([1 + 2**-12]), np.float32([1]))


def threads():
    return int(weft.current_settings()["num_threads"])


def run(program, **variables):
    command = [sys.executable, "-c", f"import numpy, threadpoolctl, weft\n{program}"]
    return subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, check=False
    )


def test_settings_nest_end_and_stay_on_their_thread():
    with weft.settings(precision="TF32 ", math="h100"), ThreadPoolExecutor(1) as other:
        assert product() == 1
        assert other.submit(product).result() == 1 + 2**-12
        with weft.settings(precision=None, reproducible=True):
            assert product() == 1 + 2**-12
            now = weft.current_settings()
            assert (now["math"], now["reproducible"]) == ("h100", "1")
        assert product() == 1
    assert product() == 1 + 2**-12


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"precison": "tf32"}, "precison"),
        ({"precision": "f8"}, "f8.*tf32"),
        ({"precision": "é" * 400}, "precision"),
        ({"precision": "tf32,math=h100"}, "its own keyword"),
        ({"space": "cuda"}, "device of its arrays"),
    ],
)
def test_a_bad_setting_is_refused_on_entry(changes, words):
    with pytest.raises(weft.ConfigError, match=words), weft.settings(**changes):
        pytest.fail("entered")


def test_a_status_carries_the_librarys_message():
    with (
        weft.settings(math="tensor"),
        pytest.raises(weft.UnsupportedError, match="weft_gemm: .*tensor"),
    ):
        product()


def test_variables_apply_but_the_arrays_choose_the_device():
    program = "print(weft.matmul(numpy.float32([1 + 2**-12]), numpy.float32([1])))"
    assert run(program, WEFT_PRECISION="tf32", WEFT_SPACE=" CUDA").stdout == "1.0\n"
    failed = run(f"threadpoolctl.threadpool_info(); print('listed'); {program}", WEFT_ISA="z80")
    assert (
        failed.stdout == "listed\n"
        and "ConfigError" in failed.stderr
        and "WEFT_ISA" in failed.stderr
    )


def test_the_environment_is_read_once(monkeypatch):
    before = weft.current_settings()
    monkeypatch.setenv("WEFT_PRECISION", "bf16")
    for changes in ({"gemm_race": 0}, {"space": "serial"}, before):
        with weft.settings(**changes):
            assert product() == 1 + 2**-12


def test_threadpoolctl_sees_and_limits_weft():
    (info,) = (i for i in threadpoolctl.threadpool_info() if i["internal_api"] == "weft")
    assert (info["num_threads"], info["version"]) == (threads(), weft.__version__)
    with threadpoolctl.threadpool_limits(1, user_api="blas"), weft.settings(precision="tf32"):
        assert threads() == 1
        with weft.settings(num_threads=3):
            assert threads() == 3
    assert threads() == info["num_threads"]
    program = """a = numpy.ones((9000, 8, 8))
with threadpoolctl.threadpool_limits(1): weft.matmul(a, a)
weft.matmul(a, a)"""
    log = run(program, WEFT_VERBOSE="2", WEFT_NUM_THREADS="3").stderr
    assert [word for word in log.split() if word.startswith("threads=")] == [
        "threads=1",
        "threads=3",
    ]


def test_another_thread_runs_during_a_call():
    """No switch is ever forced here, so this thread gets Python's lock only if a call lets go."""
    a, seen, interval = np.ones((64, 64)), threading.Event(), sys.getswitchinterval()
    out, calls = a.copy(), []

    def multiply():
        while not seen.is_set() and len(calls) < 100_000:
            calls.append(weft.matmul(a, a, out))

    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=multiply)
        worker.start()
        seen.set()
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert len(calls) < 100_000


def test_a_forked_child_computes():
    program = """import os
a = numpy.ones((9000, 8, 8))
weft.matmul(a, a)
if os.fork() == 0: print(weft.sum(weft.matmul(a, a)) / a.size)
else: os.wait()"""
    assert run(program, WEFT_NUM_THREADS="2").stdout == "8.0\n"
