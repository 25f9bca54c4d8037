"""What the benchmarks that consist of named parts share."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmark import ROOT, time_median


def ask(
    programs: Path, words: list[str], limit: str = "10m", runs: int = 1
) -> tuple[float, dict[str, Any]]:
    """The seconds that the client takes, and its result."""
    command = (str(programs / "zermelo"), *words, "--json", "--memory", "8G", "--timeout", limit)
    timing = time_median(command, runs)
    return timing.seconds, json.loads(timing.output.splitlines()[-1])


def run_parts(description: str | None, parts: dict[str, Callable[[Path], None]]) -> None:
    """Runs those that the command line names. Each is given the folder of the programs."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; the default is all")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.programs)
