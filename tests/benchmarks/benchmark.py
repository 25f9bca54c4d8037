"""Times whole client commands against hand-written programs, and prints Markdown tables.

Both answers are checked. A row that is wrong or fails is reported, and the exit status is then 1.
"""

import argparse
import functools
import json
import os
import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from rows import GROUPS, GROWS_INTO, Row

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILT = ROOT / "build" / "baselines"
GAME_FOLDERS = [HERE / "games", ROOT / "tests/data/games", ROOT / "tests/data/python"]
LIMITS = ["--memory", "8G", "--timeout", "10m"]
LONG_SECONDS = 10  # A command that takes longer is run only once.

# For the baselines whose first lines ask for other flags than the usual ones.
FLAGS = {"binary_primes_gmp": "-O2 -lgmpxx -lgmp", "can_i_win_memo": "-O2"}
USUAL_FLAGS = "-std=c++20 -O3 -march=native"


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_bytes: int
    output: str

    def cells(self) -> list[str]:
        return [f"{self.seconds:.3g} s", f"{self.peak_bytes / 1e6:.0f} MB"]


def time_once(command: tuple[str, ...]) -> Timing:
    """The peak is that of the largest process, which for the client is its private server.

    A process begins as a copy of this one, so no peak is less than about 15 MB.
    """
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise Failure(f"{Path(command[0]).name} ended with status {process.returncode}")
    return Timing(time.perf_counter() - start, usage.ru_maxrss * 1024, output)


@functools.cache
def time_median(command: tuple[str, ...], runs: int) -> Timing:
    timings = [time_once(command)]
    if timings[0].seconds < LONG_SECONDS:
        timings += [time_once(command) for _ in range(runs - 1)]
    seconds = statistics.median(timing.seconds for timing in timings)
    return Timing(seconds, max(timing.peak_bytes for timing in timings), timings[0].output)


@functools.cache
def build_baseline(name: str) -> list[str]:
    """Gives the words that run it."""
    script = HERE / "baselines" / f"{name}.py"
    if script.exists():
        return [sys.executable, str(script)]
    BUILT.mkdir(parents=True, exist_ok=True)
    flags = FLAGS.get(name, USUAL_FLAGS).split()
    subprocess.run(["c++", script.with_suffix(".cc"), "-o", BUILT / name, *flags], check=True)
    return [str(BUILT / name)]


def with_folder(word: str) -> str:
    if not word.endswith(".game"):
        return word
    return str(next(folder / word for folder in GAME_FOLDERS if (folder / word).exists()))


@dataclass(frozen=True)
class Timer:
    client: Path
    runs: int

    def time_client(self, command: str, answer: str) -> tuple[Timing, str]:
        """Also gives the engine."""
        words = map(with_folder, shlex.split(command))
        timing = time_median((str(self.client), *words, "--json", *LIMITS), self.runs)
        result = json.loads(timing.output.splitlines()[-1])
        for name, value in (field.split("=") for field in answer.split()):
            if str(result.get(name)) != value:
                raise Failure(f"`{command}` gives {name}={result.get(name)}, not {value}")
        return timing, result.get("engine", "") + (", native" if result.get("native") else "")

    def time_baseline(self, row: Row) -> Timing:
        name, arguments = row.baseline.split(maxsplit=1)
        if name == "zermelo":
            return self.time_client(arguments, row.answer)[0]
        command = (*build_baseline(name), *map(with_folder, arguments.split()))
        timing = time_median(command, self.runs)
        if any(field.split("=")[1] not in timing.output.split() for field in row.answer.split()):
            raise Failure(f"`{row.baseline}` prints {timing.output.strip()}, not {row.answer}")
        return timing

    def measure(self, row: Row) -> tuple[list[str], float | None]:
        """Gives the row's cells after the first, and its ratio if it has a baseline."""
        ours, engine = self.time_client(row.command, row.answer)
        cells = [engine, *ours.cells()]
        if not row.baseline:
            return cells, None
        theirs = self.time_baseline(row)
        ratio = theirs.seconds / ours.seconds
        cells += [f"`{row.baseline}`", *theirs.cells(), f"{ratio:.3g}"]
        if larger := GROWS_INTO.get(row):
            full, _ = self.time_client(larger.command, larger.answer)
            growths = (full.seconds / ours.seconds, full.peak_bytes / ours.peak_bytes)
            cells += [f"{growth:.1f} times" for growth in growths]
        return cells, ratio


def print_cells(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_table(title: str, rows: list[Row], timer: Timer) -> bool:
    """Says whether every row was right."""
    columns = ["Command", "Engine", "Time", "Peak memory"]
    if rows[0].baseline:
        columns += ["Baseline", "Its time", "Its memory", "Times faster"]
    if rows[0] in GROWS_INTO:
        columns += ["Time at full size", "Memory at full size"]
    print(f"## {title}\n")
    print_cells(columns)
    print_cells(["---" if name in ("Command", "Engine", "Baseline") else "--:" for name in columns])
    ratios = []
    are_right = True
    for row in rows:
        try:
            cells, ratio = timer.measure(row)
        except Failure as failure:
            cells, ratio, are_right = [f"FAILED: {failure}"], None, False
        print_cells([f"`{row.command}`", *cells])
        if ratio is not None:
            ratios.append((ratio, row.command.split()[1]))
    if len(ratios) > 1 and are_right:
        mean = statistics.geometric_mean(ratio for ratio, _ in ratios)
        least, game = min(ratios)
        print(f"\nThe geometric mean is {mean:.3g} times. The worst is `{game}`, at {least:.3g}.")
    print()
    return are_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words",
        nargs="*",
        help=f"keep these groups ({', '.join(GROUPS)}), or rows whose command has the word",
    )
    parser.add_argument("--runs", type=int, default=3, help="take the median of this many")
    parser.add_argument("--client", type=Path, default=ROOT / "build/bin/zermelo")
    arguments = parser.parse_args()
    os.environ.pop("ZERMELO_SERVER", None)
    os.environ["ZERMELO_DATA_DIR"] = "/nonexistent"  # No table may answer.
    timer = Timer(arguments.client, arguments.runs)
    names = arguments.words or GROUPS
    parts = [word for word in arguments.words if word not in GROUPS]
    were_right = []
    for name, group in GROUPS.items():
        rows = [r for r in group.rows if name in names or any(part in r.command for part in parts)]
        if rows:
            were_right.append(print_table(group.title, rows, timer))
    if not were_right:
        parser.error("no row has any of those words")
    sys.exit(0 if all(were_right) else 1)


if __name__ == "__main__":
    main()
