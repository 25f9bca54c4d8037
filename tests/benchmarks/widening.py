"""Times the widening search, what it costs finite games, and a best effort at Connect Four.

Any wrong answer ends it.
"""

import json
import os
import random
import statistics
import tempfile
from pathlib import Path

from benchmark import ROOT
from parts import ask, run_parts
from tables import require

DATA = ROOT / "tests/data"
WIDTH, HEIGHT = 7, 6
Columns = list[list[int]]

# Each is searched, in lines that are short, long or endless.
FINITE = [
    "solve connect-four width=6 height=5",
    f"solve {DATA}/games/hundred.game pool=2 target=3000001 --fastest --steps 0",
    f"solve {DATA}/games/coins-from-a-recurrence.game n=2000",
    f"solve {DATA}/games/put-or-take-a-square.game --fastest",
    f"solve {DATA}/python/l-game.game",
]


def cases(programs: Path) -> None:
    """The cases of games with no end, with the moves in both orders."""
    slowest = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for case in json.loads((DATA / "cases/search.json").read_text()):
            verb, game, *rest = case["args"]
            if "exit" in case["expect"]:
                continue
            backward = Path(folder) / "backward.game"
            backward.write_text(
                (DATA / game).read_text().replace("def moves(", "def forward(")
                + "\ndef moves(s):\n    yield from reversed(list(forward(s)))\n"
            )
            for path in (DATA / game, backward):
                seconds, result = ask(programs, [verb, str(path), *rest])
                slowest = max(slowest, seconds)
                for name in case["expect"].keys() - {"values"}:
                    require(str(result[name]) == str(case["expect"][name]), f"{case['args']}")
    print(f"The slowest case, in either order: {slowest:.2f} s")


def finite(programs: Path) -> None:
    """The least of several runs of each, taken in turn, since the difference is small."""
    for words in FINITE:
        seconds: dict[str, list[float]] = {"auto": [], "no-widening": []}
        for _ in range(7):
            for engine, times in seconds.items():
                os.environ["ZERMELO_ENGINE"] = engine
                times.append(ask(programs, words.split())[0])
        with_share, without = min(seconds["auto"]), min(seconds["no-widening"])
        shown = words.replace(f"{DATA}/", "")
        print(f"| `{shown}` | {without:.3g} s | {with_share / without:.2f} times |", flush=True)
    del os.environ["ZERMELO_ENGINE"]


def dropped(columns: Columns, column: int, player: int) -> Columns:
    return [[*discs, player] if i == column else discs for i, discs in enumerate(columns)]


def has_won(columns: Columns, player: int) -> bool:
    own = {
        (x, y) for x, discs in enumerate(columns) for y, disc in enumerate(discs) if disc == player
    }
    steps = ((1, 0), (0, 1), (1, 1), (1, -1))
    return any(
        all((x + k * a, y + k * b) in own for k in range(4)) for x, y in own for a, b in steps
    )


def legal(columns: Columns) -> list[int]:
    return [i for i, discs in enumerate(columns) if len(discs) < HEIGHT]


def wins(columns: Columns, player: int) -> list[int]:
    return [i for i in legal(columns) if has_won(dropped(columns, i, player), player)]


def play(programs: Path, seed: int, seconds: list[float]) -> bool:
    """Whether a best effort beats random moves. It goes first in every other game."""
    chance = random.Random(seed)
    columns: Columns = [[] for _ in range(WIDTH)]
    line: list[str] = []
    while legal(columns):
        player = len(line) % 2
        column = chance.choice(legal(columns))
        if player == seed % 2:
            words = f"solve connect-four width={WIDTH} height={HEIGHT} --best-effort".split()
            took, result = ask(programs, words + ["--after", ",".join(line)] * bool(line), "100ms")
            seconds.append(took)
            column = int(result["best_move"]) - 1
            safe = [i for i in legal(columns) if not wins(dropped(columns, i, player), 1 - player)]
            require(column in (wins(columns, player) or safe or legal(columns)), f"after {line}")
        columns = dropped(columns, column, player)
        line.append(str(column + 1))
        if has_won(columns, player):
            return player == seed % 2
    return False


def best_effort(programs: Path) -> None:
    """Each move is a whole command, with a private server of its own."""
    seconds: list[float] = []
    won = sum(play(programs, seed, seconds) for seed in range(100))
    print(
        f"Best effort won {won} of 100 games. Of its {len(seconds)} moves, the median took "
        f"{1000 * statistics.median(seconds):.0f} ms and the slowest {1000 * max(seconds):.0f} ms."
    )


if __name__ == "__main__":
    run_parts(__doc__, {"cases": cases, "finite": finite, "best-effort": best_effort})
