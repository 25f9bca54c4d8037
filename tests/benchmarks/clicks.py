"""Times clicks on the page of a solved game, against `zermelo analyze` of the same positions."""

import argparse
import random
import statistics
import sys
from pathlib import Path

from benchmark import ROOT
from parts import ask

sys.path.append(str(ROOT / "tests/explore"))
from browser import Browser, exploring, open_browser  # noqa: E402

CLICKS = 30
GAMES = [
    ["binary-primes", "zeros=20"],
    ["tic-tac-toe"],
    ["connect-four"],
    ["domineering", "rows=5", "columns=5"],
    ["nim", "heaps=[30, 40, 50]"],
    ["cat-and-mouse"],
    ["take-up-to.game"],
]

# From the click until the frame after the last verdict and distance are on the page.
TIMED_CLICK = """
const [button, done] = arguments, game = document.getElementById("game"), began = performance.now();
new MutationObserver((_, observer) => {
  if (game.ariaBusy === "true") return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
}).observe(game, {attributes: true});
button.click();
"""


def time_clicks(page: Browser, programs: Path, game: list[str]) -> str:
    """Plays seeded games. Each click is on a position that the page has not seen."""
    words = [
        str(ROOT / "tests/benchmarks/games" / word) if word.endswith(".game") else word
        for word in game
    ]
    choices = random.Random(0)
    line: list[str] = []
    seen: set[tuple[str, ...]] = set()
    clicks = []
    with exploring(programs, *words) as address:
        page.open(address)
        while len(seen) < CLICKS:
            if labels := page.texts("#moves .label"):
                line.append(choices.choice(labels))
                milliseconds = page.driver.execute_async_script(
                    TIMED_CLICK, page.button_of(line[-1])
                )
                if tuple(line) not in seen:
                    seen.add(tuple(line))
                    clicks.append(milliseconds)
            else:
                line = []
                page.click("#to-start")
    commands = [
        1000 * ask(programs, ["analyze", *words, "--fastest", "--after", ",".join(moves)])[0]
        for moves in seen
    ]
    click, command = statistics.median(clicks), statistics.median(commands)
    return f"| `{' '.join(game)}` | {click:.0f} | {max(clicks):.0f} | {click / command:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    programs = parser.parse_args().programs
    print("| Game | Median ms | Slowest ms | Median over `analyze`'s |\n|---|--:|--:|--:|")
    with open_browser() as page:
        for game in GAMES:
            print(time_clicks(page, programs, game), flush=True)


if __name__ == "__main__":
    main()
