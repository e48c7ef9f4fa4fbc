import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from tagger.library.analysis import running
from tagger.library.analysis.pictures import stored_thumbnails
from tagger.library.importing import import_folders, reading, rescan
from tagger.library.photos import holdups
from tagger.library.photos.problems import problems
from tagger.library.runtime.jobs import Cancelled, Job
from tagger.library.runtime.workers import Priority, WorkerLost, Workers
from tests import faulty_decoders


def test_a_hung_worker_is_replaced(library):
    library.workers.patience = 0.3
    with pytest.raises(WorkerLost, match="took more than"):
        library.workers.submit(Priority.IMPORT, time.sleep, 60).result()
    library.workers.patience = 60
    assert library.workers.submit(Priority.IMPORT, abs, -3).result() == 3


def test_what_is_on_screen_goes_first():
    workers, finished = Workers(), []
    workers.count = 1
    futures = [workers.submit(Priority.VIEWED, time.sleep, 0.2)]
    for priority in (Priority.BACKGROUND, Priority.IMPORT, Priority.ON_SCREEN):
        futures.append(workers.submit(priority, str, priority.name))
        futures[-1].add_done_callback(lambda future: finished.append(future.result()))
    futures[1].result()
    workers.close()
    assert finished == ["ON_SCREEN", "IMPORT", "BACKGROUND"]


@pytest.mark.skipif(os.name == "nt", reason="signal 0 is no test for life there")
def test_closing_kills_the_workers_and_releases_whoever_waits():
    workers = Workers()
    workers.count = 1
    pid = workers.submit(Priority.IMPORT, os.getpid).result()
    stuck = [workers.submit(Priority.IMPORT, time.sleep, 60) for _ in range(3)]
    workers.close()
    assert all(isinstance(future.exception(), Cancelled) for future in stuck)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_closing_does_not_wait_for_a_worker_that_is_starting():
    workers = Workers(1)
    waiting = workers.submit(Priority.IMPORT, time.sleep, 60)
    while not workers._processes:
        time.sleep(0.001)
    threading.Thread(target=workers.close, daemon=True).start()
    assert isinstance(waiting.exception(timeout=30), Cancelled)


@pytest.mark.skipif(os.name == "nt", reason="it has no signal masks")
def test_a_worker_is_deaf_to_ctrl_c_from_birth(library):
    blocked = library.workers.submit(Priority.IMPORT, signal.pthread_sigmask, signal.SIG_BLOCK, [])
    assert signal.SIGINT in blocked.result()


def test_workers_that_cannot_start_blame_no_file(library, album, tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "import sys; from pathlib import Path\n"
        "from tagger.library import importing, opening\n"
        "importing.import_folders(opening.open_library(Path(sys.argv[1])), [Path(sys.argv[2])])\n"
    )
    ended = subprocess.run([sys.executable, script, library.folder, album], capture_output=True, text=True)
    assert "could not start" in ended.stderr.splitlines()[-1]
    assert rescan(library).new_photos == 12


def test_a_reader_that_crashes_costs_only_its_file(library, album, monkeypatch):
    monkeypatch.setattr(reading, "_read_all", faulty_decoders.read_all)
    assert import_folders(library, [album]).new_photos == 11
    rescan(library)
    rescan(library)
    monkeypatch.undo()
    assert rescan(library).read == 0  # after three crashes, it waits
    assert [(p.path.name, p.cause) for p in problems(library)] == [("IMG_05.jpg", "It crashed the decoder.")]
    assert import_folders(library, [album]).new_photos == 1  # unless it is asked for


def test_a_decoder_that_crashes_costs_only_its_thumbnail(library, album, imported, monkeypatch):
    monkeypatch.setattr(running, "_analyze_one", faulty_decoders.analyze_one)
    running.analyze(library)
    thumbnails = stored_thumbnails(library, imported)
    assert [photo for photo in imported if photo not in thumbnails] == [imported[5]]
    assert [problem.path.name for problem in problems(library)] == ["IMG_05.jpg"]
    monkeypatch.undo()
    assert (running.analyze(library), problems(library)) == (1, [])


@pytest.mark.skipif(os.name == "nt", reason="it cannot stop a process")
def test_a_photo_whose_worker_was_held_up_is_analysed_later(library, imported, monkeypatch):
    os.kill(library.workers.submit(Priority.IMPORT, os.getpid).result(), signal.SIGSTOP)
    library.workers.patience = 1
    running.analyze(library)
    library.workers.patience = 60
    assert "took more than" in problems(library)[0].cause
    running.analyze(library)
    assert (len(stored_thumbnails(library, imported)), problems(library)) == (12, [])


def test_a_file_that_keeps_failing_is_tried_ever_later(library, imported, monkeypatch):
    monkeypatch.setattr(running, "_analyze_one", faulty_decoders.analyze_one)
    assert [running.analyze(library) for _ in range(4)] == [12, 1, 1, 0]
    later = time.time() + 2 * holdups.HOUR
    monkeypatch.setattr(holdups.time, "time", lambda: later)
    assert [running.analyze(library) for _ in range(2)] == [1, 0]


def test_requests_to_a_busy_job_fold_into_one_more_run_and_errors_are_reported():
    runs, errors = [], []

    def work(progress):
        runs.append(len(runs))
        if len(runs) == 1:
            job.request()
            job.request()
            raise ValueError("first")

    job = Job(work, errors.append)
    job.request()
    assert job.wait(10)
    assert (runs, [str(error) for error in errors]) == ([0, 1], ["first"])
