"""Times whole client commands against hand-written programs, and prints a Markdown table."""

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

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / "build" / "baselines"
CLIENT = ROOT / "build" / "bin" / "zermelo"

# Each baseline gets the flags that its own first lines ask for.
FLAGS = {
    "binary_primes_gmp": "-O2 -lgmpxx -lgmp",
    "can_i_win_memo": "-O2",
    "can_i_win_sliced": "-O3 -march=native",
    "connect_four_table": "-O3 -march=native",
}


@dataclass(frozen=True)
class Row:
    command: str
    baseline: tuple[str, ...] = ()  # Commands whose times are added up.
    same: str = ""  # A field of the result that the baseline must print too.


GAMES = "tests/data/games"
TABLE = "connect_four_table 5 5 27"

ROWS = [
    Row("solve can-i-win pool=34 target=420", ("can_i_win_sliced 34 420",), "winner"),
    Row("analyze can-i-win pool=34 target=420", ("can_i_win_sliced 34 420",), "winner"),
    Row("solve can-i-win pool=36 target=470"),
    Row("solve binary-primes zeros=1500", ("binary_primes_gmp 1500 cut",), "score"),
    Row("solve binary-primes"),
    Row(
        "sweep can-i-win pool=1..24 target=1..300 --count --where 'winner == SECOND'",
        tuple(f"can_i_win_memo 24 {target}" for target in range(210, 220)),
    ),
    Row(f"census {GAMES}/connect-four.game width=5 height=5 --values", (TABLE,), "positions"),
    Row(f"census {GAMES}/connect-four.game width=5 height=5 --values --threads 1", (TABLE,)),
    Row(f"solve {GAMES}/connect-four.game width=6 height=5", (TABLE,)),
    Row(f"solve {GAMES}/can-i-win.game pool=26 target=250", ("can_i_win_memo 26 250",), "winner"),
    Row(f"solve {GAMES}/binary-primes.game zeros=1500", ("binary_primes_gmp 1500 cut",), "score"),
    Row(f"solve {GAMES}/tic-tac-toe.game"),
    Row(f"solve {GAMES}/coins-from-a-recurrence.game n=3000"),
    # Smaller, to show how time and memory grow.
    Row(f"census {GAMES}/connect-four.game width=5 height=4 --values"),
    Row(f"solve {GAMES}/connect-four.game width=5 height=5"),
    Row(f"solve {GAMES}/can-i-win.game pool=23 target=196"),
    Row(f"solve {GAMES}/binary-primes.game zeros=150"),
]


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_bytes: int
    output: str


def time_once(command: list[str]) -> Timing:
    """The peak is that of the largest process, which for the client is its private server."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Timing(time.perf_counter() - start, usage.ru_maxrss * 1024, output)


def time_median(command: list[str], runs: int) -> Timing:
    timings = [time_once(command) for _ in range(runs)]
    seconds = statistics.median(timing.seconds for timing in timings)
    return Timing(seconds, max(timing.peak_bytes for timing in timings), timings[0].output)


@functools.cache
def build_baseline(name: str) -> Path:
    BUILT.mkdir(exist_ok=True)
    source = Path(__file__).parent / "baselines" / f"{name}.cc"
    subprocess.run(["c++", source, "-o", BUILT / name, *FLAGS[name].split()], check=True)
    return BUILT / name


@functools.cache
def time_baseline(command: str, runs: int) -> Timing:
    name, *arguments = command.split()
    return time_median([str(build_baseline(name)), *arguments], runs)


def measure(row: Row, runs: int) -> list[str]:
    ours = time_median([str(CLIENT), *shlex.split(row.command), "--json"], runs)
    shown = row.command.replace(f"{GAMES}/", "")
    cells = [f"`{shown}`", f"{ours.seconds:.3g} s", f"{ours.peak_bytes / 1e6:.0f} MB"]
    if not row.baseline:
        return [*cells, "", "", ""]
    theirs = [time_baseline(command, runs) for command in row.baseline]
    answer = json.loads(ours.output.splitlines()[-1])
    if row.same and answer[row.same] not in theirs[0].output.split():
        sys.exit(f"{row.command} gives {answer[row.same]}, but the baseline {theirs[0].output}")
    seconds = sum(timing.seconds for timing in theirs)
    name = f"`{row.baseline[0]}`" + (f" and {len(theirs) - 1} more" if len(theirs) > 1 else "")
    return [*cells, name, f"{seconds:.3g} s", f"{seconds / ours.seconds:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="keep the rows whose command has one of these")
    parser.add_argument("--runs", type=int, default=3, help="take the median of this many")
    arguments = parser.parse_args()
    os.environ.pop("ZERMELO_SERVER", None)
    print("| Command | Time | Peak memory | Baseline | Its time | Times faster |")
    print("|---|--:|--:|---|--:|--:|")
    for row in ROWS:
        if not arguments.words or any(word in row.command for word in arguments.words):
            print("|", " | ".join(measure(row, arguments.runs)), "|", flush=True)


if __name__ == "__main__":
    main()
