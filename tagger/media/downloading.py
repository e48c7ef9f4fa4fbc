"""Fetching model files. A download that was stopped or cut off goes on from where it was."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import requests
import truststore

from tagger.media.models import Model, ModelsUnavailable

HUB = "https://huggingface.co"
PATIENCE_SECONDS = 60
PAUSES_SECONDS = (0, 0.5, 2)  # before each try that gains nothing
CHUNK_BYTES = 1 << 16


class _Refused(Exception):
    """Trying this address again would not help."""


def download(
    models: Sequence[Model], folder: Path, progress: Callable[[int, int], None] = lambda done, total: None
) -> None:
    """`progress` is told the bytes done and in all. To cancel, raise from it."""
    truststore.inject_into_ssl()
    total = sum(model.size for model in models)
    for number, model in enumerate(models):
        before = sum(earlier.size for earlier in models[:number])
        try:
            folder.mkdir(parents=True, exist_ok=True)
            cause = _fetch(model, folder, lambda size, before=before: progress(before + size, total))  # type: ignore[misc]
        except OSError as error:
            raise ModelsUnavailable(f"The models cannot be saved in {folder} ({error.strerror}).") from error
        if cause:
            wanted = "; ".join(f"{each.file} from {' or '.join(addresses(each))}" for each in models[number:])
            raise ModelsUnavailable(
                f"The models could not be downloaded ({cause}). Check the network and try again, "
                f"or put these files in {folder}: {wanted}"
            )


def addresses(model: Model) -> list[str]:
    hub = os.environ.get("HF_ENDPOINT") or HUB
    return [f"{hub.rstrip('/')}/{model.on_hub}", *filter(None, [model.elsewhere])]


def _fetch(model: Model, folder: Path, progress: Callable[[int], None]) -> str | None:
    """Returns why it failed."""
    partial, causes = folder / f"{model.file}.part", []
    for address in addresses(model):
        try:
            was_begun = _size_of(partial) > 0
            _complete(partial, model.size, address, progress)
            if was_begun and not model.is_file(partial):  # it began with another file, or a login page
                partial.unlink()
                _complete(partial, model.size, address, progress)
        except _Refused as refusal:
            causes.append(str(refusal))
            continue
        if model.is_file(partial):
            partial.replace(folder / model.file)
            return None
        partial.unlink()
        causes.append(f"{model.file} arrived damaged")
    return ", then ".join(causes)


def _complete(partial: Path, size: int, address: str, progress: Callable[[int], None]) -> None:
    furthest, failures, cause = _size_of(partial), 0, ""
    while _size_of(partial) < size:
        if failures == len(PAUSES_SECONDS):
            raise _Refused(cause)
        time.sleep(PAUSES_SECONDS[failures])
        progress(_size_of(partial))
        cause = "the connection failed"
        try:
            _append(partial, size, address, progress)
        except requests.exceptions.SSLError:
            raise _Refused("the server's certificate is not trusted") from None
        except requests.exceptions.ProxyError:
            cause = "the proxy did not let it through"
        except requests.RequestException as error:
            if error.response is not None:
                cause = f"the server answered {error.response.status_code}"
                if error.response.status_code < 500 and error.response.status_code != 429:
                    raise _Refused(cause) from None
        failures = 0 if _size_of(partial) > furthest else failures + 1
        furthest = max(furthest, _size_of(partial))


def _append(partial: Path, size: int, address: str, progress: Callable[[int], None]) -> None:
    headers = {"Range": f"bytes={_size_of(partial)}-", "Accept-Encoding": "identity"}
    with requests.get(address, headers=headers, stream=True, timeout=PATIENCE_SECONDS) as response:
        response.raise_for_status()
        with partial.open("ab" if response.status_code == requests.codes.partial else "wb") as file:
            for chunk in response.iter_content(CHUNK_BYTES):
                file.write(chunk)
                if file.tell() > size:
                    break
                progress(file.tell())


def _size_of(partial: Path) -> int:
    return partial.stat().st_size if partial.exists() else 0
