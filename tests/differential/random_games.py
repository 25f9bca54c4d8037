"""Random small games, as rules files."""

from grammar import choices, expand

LEAVES = {
    "int": choices("n ; n ; p ; q ; k ; k ; 1 ; 2 ; 3 ; 7"),
    "end": choices("s.n ; s.n ; (s.x + s.y) ; (s.x * s.y) ; 1 ; 2"),
    "label": choices("2 * k + side ; (side, k) ; f'm{k}_{side}' ; ['ab'[side], str(k)]"),
    "outcome": choices("WIN ; LOSS ; WIN ; LOSS ; DRAW ; FIRST ; SECOND"),
    "counter": choices("int ; range(12) ; range(-5, 2**70)"),
    "side": choices("int ; range(3) ; range(-1, 4)"),
}
BRANCHES = {
    "int": choices("($int + $int) ; ($int * $int) ; ($int - $int) ; (($int) ^ $int) ; ($int // 2)"),
    "end": choices("($end + $end) ; ($end - $end) ; ($end * 3)"),
    "score": choices("$end % 7 - 3 ; $end ; $end * 2**70 ; s.turn - $end"),
}

# A further field: its type, its start, its next value, and a number that depends on it.
EXTRAS = [
    ("bool", "False", "not s.extra", "s.extra"),
    ("set[range(3)]", "{1}", "s.extra ^ {k % 2}", "len(s.extra)"),
    ("set[range(-2, 90)]", "set()", "s.extra ^ {k % 2 * 70 - 1}", "sum(s.extra)"),
    ("set[int]", "{0}", "s.extra ^ {k % 2 << 80}", "len(s.extra)"),
    ("list[range(2), 2]", "[]", "(s.extra + [k % 2])[-2:]", "sum(s.extra)"),
    ("list[bool]", "[True, False]", "put(s.extra, k % 2, n % 2 == 0)", "s.extra[0]"),
    ("list[int]", "[-(2**65)]", "[-s.extra[0]] * (1 + k % 2)", "len(s.extra)"),
]


def board_game(rng, scored, cyclic):
    """Swapping x and y is a symmetry of it."""
    kind, start, following, number = rng.choice(EXTRAS)
    after = "$int % 8" if cyclic else "n - 1 - $int % min(n, 3)"
    keywords = rng.choice(["", ", again=$int % 3 == 0"])
    keywords += rng.choice([", points=$int % 9 - 3", ", points=$int"]) * scored
    source = f"""
class State:
    n: $counter = {rng.randint(3, 7)}
    x: $side = {rng.randrange(3)}
    extra: {kind} = {start}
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
        source += "    return State(n=s.n, x=min(s.x, s.y), y=max(s.x, s.y), extra=s.extra)\n"
    if rng.random() < 0.5:
        source += "\ndef show(s):\n    return f'{s.n:02}/{s.x}{s.y}/{s.turn}'\n"
    return source


def sum_game(rng):
    """The sign of p makes no difference to it."""
    source = f"""
class State:
    n: $counter = {rng.randint(3, 7)}
    p: range(-2, 3) = {rng.randint(-2, 2)}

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
