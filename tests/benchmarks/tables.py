"""Times tables and work past memory, and tries to spoil a table. Any wrong answer ends it.

`large` and `pool` take some minutes each, and up to 10 GB of disk.
"""

import argparse
import hashlib
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmark import ROOT, Timing, time_once

Result = dict[str, Any]

FIVE = "connect-four width=5 height=5"
AMPLE = "--memory 16G"


def require(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {what}")


@dataclass(frozen=True)
class Bench:
    programs: Path
    folder: Path
    small: str  # The game that is killed and spoilt.
    kills: int
    corruptions: int

    def command(self, words: str, place: str) -> tuple[str, ...]:
        limits = ["--timeout", "1h", *([] if "--memory" in words else AMPLE.split())]
        data = ["--data-dir", str(self.folder / place)]
        return (str(self.programs / "zermelo"), *words.split(), "--json", *limits, *data)

    def ask(self, words: str, place: str = "none") -> tuple[Timing, Result]:
        timing = time_once(self.command(words, place))
        return timing, json.loads(timing.output.splitlines()[-1])

    def report(self, words: str, place: str, base: Timing | None = None) -> tuple[Timing, Result]:
        timing, result = self.ask(words, place)
        ratio = f"{timing.seconds / base.seconds:.3g} times" if base else ""
        print(f"| `{words}` |", " | ".join([*timing.cells(), ratio]), "|", flush=True)
        return timing, result

    def table(self, place: str) -> Path:
        (path,) = (self.folder / place / "tables").iterdir()
        return path


def random_moves(rng: random.Random, columns: int, height: int) -> list[str]:
    """Too few for anybody to have won."""
    return rng.sample([str(c + 1) for c in range(columns)] * height, rng.randrange(7))


def time_builds(bench: Bench) -> Timing:
    ample, table = bench.report(f"tables build {FIVE} {AMPLE}", "ample")
    bench.report(f"tables build {FIVE} --memory 256M", "tight", ample)
    require(table["positions"] == "69763700", "the count of 5 by 5")
    require(bench.table("ample").read_bytes() == bench.table("tight").read_bytes(), "same bytes")
    print(f"{int(table['bytes']) / int(table['positions']):.3g} bytes a position")
    return ample


def time_questions(bench: Bench) -> None:
    rng = random.Random(0)
    seconds = []
    for _ in range(30):
        after = ",".join(["1", *random_moves(rng, 5, 4)[1:]])
        timing, result = bench.ask(f"analyze {FIVE} --after {after}", "ample")
        require(result["engine"] == "table", "analyze reads the table")
        seconds.append(timing.seconds)
    print(f"analyze: median {statistics.median(seconds):.3f} s, worst {max(seconds):.3f} s")
    load = bench.programs.parent / "tests/zermelo_load"
    subprocess.run([load, "table", bench.folder / "ample"], check=True)


def time_listings(bench: Bench) -> None:
    census, counts = bench.report(f"census {FIVE} --values", "none")
    _, spilt = bench.report(f"census {FIVE} --values --memory 256M", "none", census)
    require(all(counts[name] == spilt[name] for name in ("won", "games", "by_ply")), "the census")
    for place in ("none", "ample"):
        _, longest = bench.report(f"positions {FIVE} --max distance", place, census)
        require(longest["count"] == counts["positions"], "the count of positions")


def time_pools(bench: Bench) -> None:
    fits, _ = bench.report("solve can-i-win pool=38 target=520 --memory 14G", "none")
    _, result = bench.report("solve can-i-win pool=40 target=580 --memory 14G", "none", fits)
    print(result["winner"], "with", result["line"][0])
    for target in range(370, 380):
        game = f"analyze can-i-win pool=32 target={target}"
        spilt, whole = bench.ask(f"{game} --memory 48M")[1], bench.ask(game)[1]
        winners = [[move["winner"] for move in each["moves"]] for each in (spilt, whole)]
        require(winners[0] == winners[1], game)
    print("Pool 32 gives the same verdicts in 48M as in memory, for 10 targets")


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def kill_builds(bench: Bench) -> None:
    """A build is killed until it finishes, and then the next begins."""
    rng = random.Random(0)
    build = f"tables build {bench.small} --memory 32M"
    whole, _ = bench.ask(build, "whole")
    kills = builds = 0
    while kills < bench.kills:
        for attempt in range(1, 100):
            command = bench.command(build, "killed")
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as client:
                time.sleep(rng.uniform(0, whole.seconds * attempt / 4))
                client.kill()  # The kernel then kills its server in the same way.
            require(client.returncode in (0, -9), "a build goes on")
            if client.returncode == 0:
                break
            kills += 1
        require(digest(bench.table("killed")) == digest(bench.table("whole")), "the same table")
        bench.table("killed").unlink()
        builds += 1
    print(f"{kills} kills in {builds} builds: the same table each time")


def spoil_table(bench: Bench) -> None:
    rng = random.Random(0)
    bench.ask(f"tables build {bench.small}", "spoilt")
    path = bench.table("spoilt")
    whole = path.read_bytes()
    questions = [f"positions {bench.small} --by distance"]
    for _ in range(5):
        after = ",".join(["1", *random_moves(rng, 4, 3)[1:]])
        questions.append(f"analyze {bench.small} --fastest --after {after}")

    def answer(question: str, place: str) -> tuple[Any, bool]:
        result = bench.ask(question, place)[1]
        return result.get("by") or result["moves"], bool(result["notes"])

    wanted = {question: answer(question, "none")[0] for question in questions}
    noticed = 0
    for _ in range(bench.corruptions):
        at = rng.randrange(rng.choice([128, len(whole), len(whole)]))
        end = rng.choice([at + 1, at + 1, at + 4096, len(whole)])
        changed = bytes(byte ^ rng.randrange(1, 256) for byte in whole[at : min(end, at + 4096)])
        spoilt = whole[:at] + changed + whole[end:]
        path.write_bytes(spoilt)
        question = rng.choice(questions)
        found, was_noticed = answer(question, "spoilt")
        require(found == wanted[question] and path.read_bytes() == spoilt, f"{question} at {at}")
        noticed += was_noticed
    print(f"{bench.corruptions} corruptions: no wrong answer; {noticed} were in what was read")


def time_five(bench: Bench, goes_on_to_six: bool) -> None:
    ample = time_builds(bench)
    time_questions(bench)
    time_listings(bench)
    if goes_on_to_six:
        _, table = bench.report(
            "tables build connect-four width=5 height=6 --memory 4G", "six", ample
        )
        require(table["positions"] == "1044334437", "the count of 5 by 6")
        print(f"{int(table['bytes']) / int(table['positions']):.3g} bytes a position")


PARTS: dict[str, Callable[[Bench], None]] = {
    "five": lambda bench: time_five(bench, False),
    "large": lambda bench: time_five(bench, True),
    "pool": time_pools,
    "kills": kill_builds,
    "corruptions": spoil_table,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--small", default="connect-four width=5 height=4")
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--corruptions", type=int, default=200)
    arguments = parser.parse_args()
    os.environ.pop("ZERMELO_SERVER", None)
    with tempfile.TemporaryDirectory(dir=os.environ.get("TMPDIR", "/var/tmp")) as folder:
        bench = Bench(
            arguments.programs,
            Path(folder),
            arguments.small,
            arguments.kills,
            arguments.corruptions,
        )
        for part in arguments.parts:
            PARTS[part](bench)


if __name__ == "__main__":
    main()
