"""Reading batches of files in the workers."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass

from tagger.library.photos.problems import cause_of
from tagger.library.runtime.jobs import Progress
from tagger.library.runtime.workers import Priority, WorkerLost, Workers
from tagger.media.facts import Facts
from tagger.media.folders import MediaFile
from tagger.media.identity import Fingerprint, fingerprint

BATCH = 50


@dataclass(frozen=True)
class Reading:
    file: MediaFile
    facts: Facts
    fingerprint: Fingerprint


@dataclass(frozen=True)
class Failure:
    file: MediaFile
    cause: str
    is_holdup: bool = False  # the machine may be to blame


class FileReader:
    """Hands results back in the order of the files, with only a few batches under way at a time."""

    def __init__(self, workers: Workers, progress: Progress) -> None:
        self._workers = workers
        self._progress = progress
        self._waiting: deque[MediaFile] = deque()
        self._under_way: deque[tuple[list[MediaFile], Future[list[Reading | Failure]]]] = deque()

    def add(self, file: MediaFile) -> None:
        self._waiting.append(file)

    def results(self, *, wait: bool) -> Iterator[list[Reading | Failure]]:
        while True:
            while len(self._under_way) < 3 * self._workers.count and len(self._waiting) >= (
                1 if wait else BATCH
            ):
                files = [self._waiting.popleft() for _ in range(min(BATCH, len(self._waiting)))]
                self._under_way.append((files, self._submit(files)))
            if not self._under_way or not (wait or self._under_way[0][1].done()):
                return
            yield self._outcomes(*self._under_way.popleft())

    def _submit(self, files: list[MediaFile]) -> Future[list[Reading | Failure]]:
        return self._workers.submit(Priority.IMPORT, _read_all, files)

    def _outcomes(
        self, files: list[MediaFile], future: Future[list[Reading | Failure]]
    ) -> list[Reading | Failure]:
        try:
            return self._progress.result_of(future)
        except WorkerLost as lost:
            if len(files) == 1:
                return [Failure(files[0], str(lost), is_holdup=True)]
        retries = [([file], self._submit([file])) for file in files]  # one by one, to find the culprit
        return [outcome for retry in retries for outcome in self._outcomes(*retry)]


def _read_all(files: list[MediaFile]) -> list[Reading | Failure]:
    from tagger.media.metadata import read_facts  # only workers pay for the decoders

    outcomes: list[Reading | Failure] = []
    for file in files:
        try:
            outcomes.append(Reading(file, read_facts(file), fingerprint(file.path)))
        except Exception as error:
            outcomes.append(Failure(file, cause_of(error)))
    return outcomes
