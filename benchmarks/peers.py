"""Time Tagger beside digiKam on one folder of photos, whole processes, in turns. Linux only.

    xvfb-run -s '-screen 0 1600x1000x24' python -m benchmarks.peers FOLDER [--digikam HARNESS] [--runs 3]

`HARNESS digikam FOLDER` must print one JSON object with `startup_s`, `metadata_s`, `thumbnails_s` and
`peak_rss_mib`. Each figure is the median of the runs; the files are in the page cache.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

ROWS = {
    "startup_s": "launch to a usable window, s",
    "metadata_s": "`import`: everything catalogued, with events, s",
    "thumbnails_s": "`import`, then `analyze --no-faces`: all thumbnails, s",
    "first_screen_s": "from dropping the folder to a full screen of thumbnails, s",
    "peak_rss_mib": "peak memory with the window open during that import, MiB",
}


def ours(photos):
    import psutil

    with tempfile.TemporaryDirectory() as scratch:
        tagger = [sys.executable, "-m", "tagger", "--library", f"{scratch}/commands"]
        figures, started = {}, time.perf_counter()
        for name, command in (
            ("metadata_s", ["import", photos]),
            ("thumbnails_s", ["analyze", "--no-faces"]),
        ):
            subprocess.run([*tagger, *command], check=True, capture_output=True)
            figures[name] = time.perf_counter() - started
        command = [
            sys.executable,
            "-m",
            __spec__.name,
            "--child",
            f"{scratch}/window",
            photos,
            str(time.time()),
        ]
        window, peak = psutil.Popen(command, stdout=subprocess.PIPE), 0
        while window.poll() is None:
            with suppress(psutil.Error):
                family = [window, *window.children(recursive=True)]
                peak = max(peak, sum(process.memory_full_info().pss for process in family))
            time.sleep(0.1)
        return figures | json.loads(window.stdout.read()) | {"peak_rss_mib": peak / 2**20}


def digikam(harness, photos):
    for _ in range(3):  # its maintenance dialog does not always take the keys
        with suppress(subprocess.CalledProcessError):
            return json.loads(subprocess.check_output([harness, "digikam", photos]))
    sys.exit("digiKam's import did not finish.")


def child(library, photos, launched):
    from benchmarks.driving import drive

    def script(driver):
        driver.wait(lambda: driver.window.search_bar)
        figures = {"startup_s": time.time() - launched, "first_screen_s": driver.fill_screen(photos)}
        while not driver.session.is_settled:
            driver.pause(0.2)
        return figures

    drive(library, script)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--digikam", metavar="HARNESS")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    runs = [
        (digikam(options.digikam, options.folder) if options.digikam else {}, ours(options.folder))
        for _ in range(options.runs)
    ]
    print("| | digiKam | Tagger | digiKam / Tagger |\n| --- | ---: | ---: | ---: |")
    for key, name in ROWS.items():
        our = median(run[key] for _, run in runs)
        their = median(run[key] for run, _ in runs) if key in runs[0][0] else None
        print(f"| {name} | {their or '-'} | {our:.3g} | {f'{their / our:.1f}' if their else '-'} |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        child(Path(sys.argv[2]), Path(sys.argv[3]), float(sys.argv[4]))
    else:
        main()
