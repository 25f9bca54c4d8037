"""Times proved periods, combinatorial values and a long partisan sum. Any wrong answer ends it."""

import random
from pathlib import Path
from typing import Any

from benchmark import ROOT, build_baseline, time_median
from parts import ask, run_parts
from tables import require

GAMES = ROOT / "tests/data/games"
RUNS = 3


def median(programs: Path, words: str) -> tuple[float, dict[str, Any]]:
    return ask(programs, words.split(), "2m", RUNS)


def period(programs: Path) -> None:
    seconds, result = median(programs, "sweep octal code=0.354 n=0..10**8 --print grundy --period")
    baseline = time_median((*build_baseline("octal_sparse"), "354"), 1)
    for field in ("period", "periodic_from"):
        require(str(result[field]) in baseline.output.replace(",", " ").split(), f"the {field}")
    print(f"The period of 0.354: {seconds:.2f} s, and by octal_sparse {baseline.seconds:.2f} s")


def domineering(programs: Path) -> None:
    seconds, result = median(programs, "value domineering rows=5 columns=5")
    require(result["value"] == "0", "the value of Domineering")
    census, _ = median(programs, f"census {GAMES}/domineering.game rows=5 columns=5 --values")
    print(f"Domineering on 5 by 5: {seconds:.2f} s, and the unsplit census {census:.2f} s")


def clobber(programs: Path) -> None:
    """The second player must fare with the colours swapped as the first does."""
    times = []
    for seed in range(5):
        chance = random.Random(seed)
        layout = ".".join("".join(chance.choices("XO", k=12)) for _ in range(20))
        swapped = layout.translate(str.maketrans("XO", "OX"))
        seconds, result = median(programs, f"solve {GAMES}/clobber-strips.game layout={layout}")
        _, other = median(programs, f"solve {GAMES}/clobber-strips.game layout={swapped} turn=1")
        require(result["winner"] != other["winner"], f"the winner of {layout}")
        times.append(f"{seconds:.2f} s")
    print(f"20 Clobber strips of 12 stones, for five seeds: {', '.join(times)}")


if __name__ == "__main__":
    run_parts(__doc__, {"period": period, "domineering": domineering, "clobber": clobber})
