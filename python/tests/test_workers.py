"""Pickles, processes, threads and signals."""

import multiprocessing
import operator
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import scenc
from support import TIMEOUT, WALK, answer, files_in, python_command, run_python, write_suite


def test_a_pickle_outlives_its_folder():
    data = scenc.load(write_suite("walk", WALK)).dataset(size=4, seed=9, level="short", split="test")
    pickled = pickle.dumps(data)
    shutil.rmtree("walk")
    printed = run_python("import pickle, sys; print(list(pickle.load(sys.stdin.buffer)))", stdin=pickled)
    assert printed.strip() == str(list(data))


def test_an_unpickled_suite_builds_the_same_release(reservations):
    reservations.build("first")
    pickle.loads(pickle.dumps(reservations)).build("second")
    assert files_in("first") == files_in("second")


def test_unpickling_again_neither_compiles_nor_plans(data):
    pickled = pickle.dumps(data)
    assert pickle.loads(pickled)._native is pickle.loads(pickled)._native


def test_a_release_pickles_by_its_absolute_path(walk, monkeypatch):
    release = walk.build("release")
    monkeypatch.chdir("/")
    assert [item["id"] for item in pickle.loads(pickle.dumps(release))] == ["there-and-back-en"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["spawn", "fork"])
def test_other_processes_give_the_same_items_and_errors(data, method):
    expected = data[:4]
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context(method)) as pool:
        assert list(pool.map(operator.getitem, [data] * 4, range(4), timeout=TIMEOUT)) == expected
        assert pool.submit(data.judge, expected[0], answer(expected[0])).result(TIMEOUT).reward == 1
        assert type(pool.submit(scenc.load, "nowhere").exception(TIMEOUT)) is scenc.Error
        assert isinstance(pool.submit(operator.getitem, data, 30).exception(TIMEOUT), IndexError)


def test_a_dataset_works_after_a_fork_while_other_threads_draw():
    printed = run_python("""
        import os, signal, threading, scenc
        data = scenc.load("reservation-replay").dataset(steps=4)
        expected = data[:3]
        done = threading.Event()
        def draw():
            while not done.is_set():
                data[:5]
        thread = threading.Thread(target=draw)
        thread.start()
        for _ in range(20):
            if os.fork() == 0:
                signal.alarm(30)
                os._exit(int(data[:3] != expected or data[1] != expected[1]))
            print(os.wait()[1])
        done.set()
        thread.join()
    """)
    assert printed.split() == ["0"] * 20


def test_threads_share_a_dataset(data):
    def draw_and_judge(index):
        item = data[index]
        return item, data.judge(item, answer(item)).verdict

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(draw_and_judge, list(range(30)) * 4)) == [(item, "pass") for item in data] * 4


@pytest.mark.parametrize("work", ["drawing", "judging"])
def test_a_batch_releases_the_gil(reservations, work):
    data = reservations.dataset(size=200, steps=20)
    items = data[:1] * 200
    began = threading.Event()
    events = []

    def batch():
        began.set()
        data.batch(range(200)) if work == "drawing" else data.judge_batch(items, [answer(items[0])] * 200)
        events.append("the batch ended")

    # With no forced switches, this thread can run during the batch only if the batch lets it.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(TIMEOUT)
    try:
        thread = threading.Thread(target=batch)
        thread.start()
        began.wait()
        events.append("another thread ran")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert events == ["another thread ran", "the batch ended"]


def test_deep_input_does_not_overflow_a_small_stack():
    printed = run_python("""
        import threading, scenc

        def suite(expression):
            contract = f'''
                contract deep {{
                  state {{ x: int = 0 }}
                  op bump(by: int(1..9)) {{ set x = by + {expression} }}
                }}
                scenario one {{ family sums; bump(1) }}
            '''
            return scenc.from_sources({
                "suite.yaml": "edition: 2\\nname: deep\\nversion: 1.0.0\\nlicence: MIT\\nlanguages: [en]\\n",
                "contract.scn": contract,
                "templates/en.yaml": "rules: {bumping: A bump sets x.}\\noperations: {bump: 'bump by {{ by }}'}\\n",
            })

        def refused(call):
            try:
                call()
            except scenc.Error:
                return "refused"

        def work():
            data = suite("(" * 40 + " + ".join(["1"] * 150) + ")" * 40).dataset(steps=2)
            item = data[0]
            print(item["expected_state"]["x"] > 150)
            print(refused(lambda: suite("(" * 100_000 + "1" + ")" * 100_000)))
            print(refused(lambda: suite(" + ".join(["1"] * 100_000))))
            print(refused(lambda: scenc.from_sources({"suite.yaml": "name: " + "[" * 100_000})))
            for reply in ['{"x": ' + "[" * 60 + "]" * 60 + "}", "[" * 100_000, '{"x":' * 100_000]:
                print(data.judge(item, reply, read="final").verdict)
            print(refused(lambda: data.judge({**item, "steps": "[" * 100_000}, "{}")))
            print(refused(lambda: data.judge({**item, "steps": nested}, "{}")))

        nested = []
        for _ in range(900):
            nested = [nested]
        threading.stack_size(64 * 1024)
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()
    """)
    assert printed.split() == ["True", *["refused"] * 3, "schema", "parse", "parse", "refused", "refused"]


def interrupt_once(process, has_begun):
    """Sends Ctrl-C to a process that has begun a job of many minutes, and gives what it then prints."""
    try:
        deadline = time.monotonic() + TIMEOUT
        while not has_begun():
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.02)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        return process.communicate(timeout=30)[0]
    finally:
        process.kill()


def heeding_ctrl_c():
    """A test run in the background inherits a signal that is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("job", ["data.batch(range(200_000))", "suite.generate('out', count=10_000_000, steps=200)"])
def test_ctrl_c_interrupts_a_long_call_and_leaves_the_suite_usable(job):
    source = f"""
        import pathlib, scenc
        suite = scenc.load("reservation-replay")
        data = suite.dataset(steps=200)
        first = data[0]
        pathlib.Path("begun").touch()
        try:
            {job}
        except KeyboardInterrupt:
            print("interrupted", data[0] == first)
    """
    process = subprocess.Popen(python_command(source), stdout=subprocess.PIPE, text=True, preexec_fn=heeding_ctrl_c)
    assert interrupt_once(process, Path("begun").exists) == "interrupted True\n"
    assert os.listdir() == ["begun"]


def test_ctrl_c_ends_the_command():
    arguments = ["generate", "reservation-replay", "--count", "10000000", "--out", "out"]
    process = subprocess.Popen([sys.executable, "-m", "scenc", *arguments], preexec_fn=heeding_ctrl_c)
    interrupt_once(process, os.listdir)
    assert process.returncode in (-signal.SIGINT, 128 + signal.SIGINT)
    assert not Path("out").exists()
