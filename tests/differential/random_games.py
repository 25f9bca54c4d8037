"""Random small games, as rules files."""

from grammar import choices, expand

LEAVES = {
    "int": choices("n ; n ; p ; q ; k ; k ; 1 ; 2 ; 3 ; 7"),
    "end": choices("s.n ; s.n ; (s.x + s.y) ; (s.x * s.y) ; 1 ; 2"),
    "label": choices("2 * k + side ; (side, k) ; f'm{k}_{side}' ; ['ab'[side], str(k)]")
    + choices(
        "f'take {k} from {side}' ; ((side, k), ('x', None)) ; f'{(side, k)}' ; (Mark.X, k, side)"
    )
    + choices("Piece(side, str(k)) ; (side == 0, k) ; f'{side},{k}'"),
    "outcome": choices("WIN ; LOSS ; WIN ; LOSS ; DRAW ; FIRST ; SECOND"),
    "counter": choices("int ; range(12) ; range(-5, 2**70)"),
    "side": choices("int ; range(3) ; range(-1, 4)"),
}
BRANCHES = {
    "int": choices("($int + $int) ; ($int * $int) ; ($int - $int) ; (n ^ k) ; ($int // 2)"),
    "end": choices("($end + $end) ; ($end - $end) ; ($end * 3)"),
    "score": choices("$end % 7 - 3 ; $end ; $end * 2**70 ; s.turn - $end")
    + choices("score($end, $end) ; score($end % 5, 2) ; score(s.turn, $end * 2**70)"),
}

DEFINITIONS = """from collections import Counter
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from typing import NamedTuple, Optional

class Mark(Enum):
    X = "x"
    O = "o"

class Size(IntEnum):
    SMALL = 1
    LARGE = 4

class Piece(NamedTuple):
    height: int
    name: str

@dataclass(frozen=True)
class Token:
    mark: Mark
    at: tuple = ()

def toggled(table, key):
    table = dict(table)
    if table.pop(key, None) is None:
        table[key] = len(str(key))
    return table

def flipped(grid, row):
    grid = [cells[:] for cells in grid]
    grid[row][0] = 1 - grid[row][0]
    return grid
"""

# A further field: its type, its start, its next value, and a number that depends on it.
EXTRAS = [
    ("bool", "False", "not s.extra", "s.extra"),
    ("set[range(3)]", "{1}", "s.extra ^ {k % 2}", "len(s.extra)"),
    ("set[range(-2, 90)]", "set()", "s.extra ^ {k % 2 * 70 - 1}", "sum(s.extra)"),
    ("set[int]", "{0}", "s.extra ^ {k % 2 << 80}", "len(s.extra)"),
    ("list[range(2), 2]", "[]", "(s.extra + [k % 2])[-2:]", "sum(s.extra)"),
    ("list[bool]", "[True, False]", "put(s.extra, k % 2, n % 2 == 0)", "s.extra[0]"),
    ("list[int]", "[-(2**65)]", "[-s.extra[0]] * (1 + k % 2)", "len(s.extra)"),
    ("list[int]", "(1, 0)", "(s.extra[1], k == 0)", "(s.extra + [0])[1]"),
    ("set[int]", "[1]", "[k % 2, len(s.extra) % 2]", "len(s.extra | {0})"),
]

# The same, for types that only describe the field, and so may be bare or left out.
FREE_EXTRAS = [
    ("str", "'a.'", "s.extra[1:] + 'a.é'[k % 3]", "s.extra.count('a')"),
    ("str", "''", "(s.extra + 'xy'[k % 2])[-2:]", "len(s.extra)"),
    ("tuple[int, ...]", "()", "(*s.extra, k % 2)[-2:]", "sum(s.extra)"),
    ("tuple[int, str]", "(0, 'a')", "(k % 2, s.extra[1].swapcase())", "s.extra[1].isupper()"),
    (
        "tuple[frozenset, ...]",
        "(frozenset(), frozenset({2}))",
        "(s.extra[1], s.extra[0] ^ {k % 2})",
        "len(s.extra[0])",
    ),
    ("frozenset[int]", "frozenset({70})", "s.extra ^ {k % 2 * 70}", "sum(s.extra)"),
    (
        "frozenset[tuple[int, int]]",
        "frozenset()",
        "s.extra ^ {(k % 2, -1)}",
        "((0, -1) in s.extra)",
    ),
    ("set[str]", "{'a'}", "s.extra ^ {'ab'[k % 2]}", "len(s.extra)"),
    ("set[object]", "{None}", "s.extra ^ {[None, 'a', (1,)][k % 3]}", "(None in s.extra)"),
    ("dict[str, int]", "{'b': 1}", "toggled(s.extra, 'ab'[k % 2])", "s.extra.get('a', 0)"),
    ("dict[tuple, int]", "{}", "toggled(s.extra, (k % 2, None))", "sum(s.extra.values())"),
    ("dict[int, list]", "{0: []}", "{**s.extra, k % 2: [n % 2]}", "len(s.extra[0])"),
    ("Counter[int]", "Counter([0, 0, 1])", "s.extra - Counter([k])", "s.extra[1]"),
    ("list[list[int]]", "[[0, 1], [0]]", "flipped(s.extra, k % 2)", "s.extra[1][0]"),
    (
        "list[Optional[str]]",
        "[None, None]",
        "put(s.extra, k % 2, 'x' if n % 2 else None)",
        "s.extra.count(None)",
    ),
    ("Optional[int]", "None", "k if s.extra is None else None", "(s.extra or 0)"),
    ("object", "0", "[None, 'a', (2, 3), 2**70][(n + k) % 4]", "len(str(s.extra))"),
    ("Piece", "Piece(0, 'p')", "s.extra._replace(height=k % 2)", "s.extra.height"),
    ("Mark", "Mark.X", "Mark.O if s.extra is Mark.X and k else Mark.X", "(s.extra.value == 'x')"),
    ("Size", "Size.SMALL", "list(Size)[k % 2]", "s.extra"),
    ("Token", "Token(Mark.O)", "replace(s.extra, at=(k,) * (n % 2))", "len(s.extra.at)"),
    (
        "tuple[Piece | None, ...]",
        "(None, None)",
        "(s.extra[1], Piece(k % 2, 'q'))",
        "s.extra.count(None)",
    ),
]

# Ways to write State: its heading, and how to copy a position with some fields changed.
STYLES = [
    ("class State:", "State(n=s.n, extra=s.extra, "),
    ("class State:", "State(n=s.n, extra=s.extra, "),
    ("@dataclass\nclass State:", "replace(s, "),
    ("@dataclass(frozen=True)\nclass State:", "replace(s, "),
    ("class State(NamedTuple):", "s._replace("),
]


def declare_extra(rng, heading):
    """Returns the field's declaration, its next value, and a number that depends on it."""
    extra = rng.choice(EXTRAS + FREE_EXTRAS)
    kind, start, following, number = extra
    annotations = [f": {kind}"]
    if extra in FREE_EXTRAS:
        annotations += [f": {kind.partition('[')[0]}".replace("Optional", "object")]
        annotations += [""] * (heading == "class State:")
    if heading.startswith("@") and rng.random() < 0.5:
        start = f"field(default_factory=lambda: {start})"
    return f"extra{rng.choice(annotations)} = {start}", following, number


def board_game(rng, scored, cyclic):
    """Swapping x and y is a symmetry of it."""
    heading, changed = rng.choice(STYLES)
    declaration, following, number = declare_extra(rng, heading)
    after = "$int % 8" if cyclic else "n - 1 - $int % min(n, 3)"
    keywords = rng.choice(
        ["", ", again=$int % 3 == 0", ", turn=($int + s.turn) % 2", ", turn=k % 2"]
    )
    keywords += rng.choice([", points=$int % 9 - 3", ", points=$int"]) * scored
    source = f"""{DEFINITIONS}
{heading}
    n: $counter = {rng.randint(3, 7)}
    x: $side = {rng.randrange(3)}
    {declaration}
    y: $side = {rng.randrange(3)}

def moves(s):
    n = s.n
    for side in range({rng.randint(1, 2)} if s.x == s.y else 2):
        p, q = (s.x, s.y) if side == 0 else (s.y, s.x)
        for k in range({rng.randint(1, 3)}):
            if n > 0 and ($int + {number}{rng.choice(["", "", " + s.turn"])}) % 4 > 0:
                p2 = $int % 3
                x, y = (p2, q) if side == 0 else (q, p2)
                yield move($label, n={after}, x=x, y=y, extra={following}{keywords})
"""
    ending = "$score" if scored else "$outcome if $end % 2 else $outcome"
    if rng.random() < 0.5:
        source += f"\ndef result(s):\n    if s.n < 3 and $end % 3 == 0:\n        return {ending}\n"
    if rng.random() < 0.5:
        source += f"\ndef stuck(s):\n    return {ending}\n"
    if rng.random() < 0.5:
        source += "\ndef canonical(s):\n"
        source += f"    return {changed}x=min(s.x, s.y), y=max(s.x, s.y))\n"
    if rng.random() < 0.2:
        source += "\nstart = " + rng.choice(["3", "'xo'", "[1, 2]"]) + "\n"
    if rng.random() < 0.5:
        source += "\ndef show(s):\n    return f'{s.n:02}/{s.x}{s.y}/{s.turn}'\n"
    return source


def sum_game(rng):
    """The sign of p makes no difference to it."""
    tag = rng.choice(
        ["", "", "tag = ''", "tag: tuple = (None, frozenset({1}))", "tag = {'a': [1]}"]
    )
    source = f"""
class State:
    n: $counter = {rng.randint(3, 7)}
    p: range(-2, 3) = {rng.randint(-2, 2)}
    {tag}

def moves(s):
    n, p = s.n, abs(s.p)
    for k in range(1, min(n, {rng.randint(1, 3)}) + 1):
        for q in range((n - k) // 2 + 1):
            if $int % 3 == 0:
                yield parts((k, q), State(n=q, p=-s.p), State(n=n - k - q, p=$int % 3))
            elif q == 0:
                yield move(k, n=n - k)
            elif $int % 4 == 0:
                yield parts(f'{{k}}x{{q}}', *[State(n=q) for _ in range($int % 3)])
"""
    if rng.random() < 0.5:
        source += f"\nstart = [State(n=n) for n in {[rng.randrange(4) for _ in range(3)]}]\n"
    if rng.random() < 0.5:
        source += "\ndef canonical(s):\n    return State(n=s.n, p=abs(s.p))\n"
    return source


def game(rng):
    kind = rng.choice(["plain", "cyclic", "scored", "sum"])
    source = sum_game(rng) if kind == "sum" else board_game(rng, kind == "scored", kind == "cyclic")
    return expand(rng, LEAVES, BRANCHES, source, 2)
