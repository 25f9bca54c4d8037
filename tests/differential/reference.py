"""The meaning of a rules file: what CPython makes of it. It accepts more than the language does."""

import __future__

import ast
import enum
import itertools
import math
import re
from collections import Counter, namedtuple

import reference_state


class Outcome(enum.Enum):
    LOSS, DRAW, WIN, FIRST, SECOND = -1, 0, 1, "first", "second"

    def __str__(self):
        return self.name

    def for_mover(self, turn):
        return {"first": 1 - 2 * turn, "second": 2 * turn - 1}.get(self.value, self.value)


def is_prime(n):
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71)
    if n < 2 or any(n % p == 0 for p in bases):
        return n in bases
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for base in bases:
        x = pow(base, (n - 1) >> twos, n)
        if x != 1 and all(pow(x, 1 << i, n) != n - 1 for i in range(twos)):
            return False
    return True


def divisors(n):
    small = [d for d in range(1, math.isqrt(n) + 1) if n % d == 0]
    return sorted({*small, *(n // d for d in small)})


def digits(n, base=10):
    return [n] if n < base else digits(n // base, base) + [n % base]


def put(items, i, x):
    copy = list(items)
    copy[i] = x
    return copy


Score = namedtuple("Score", "first second")
Offer = namedtuple("Offer", "label fields parts points again turn")
Move = namedtuple("Move", "label target gain keeps_turn")
Key = namedtuple("Key", "fields turn")


def move(label, /, points=0, again=False, turn=None, **fields):
    return Offer(text(label), reference_state.snapshot(fields), None, points, again, turn)


def parts(label, *states):
    return Offer(text(label), None, states, 0, False, None)


def param(default, _help=""):
    return default


def text(label):
    if isinstance(label, (tuple, list)):
        return ":".join(map(text, label))
    return re.sub(", ?", ":", str(label))


def predefined():
    scope = {f.__name__: f for f in (is_prime, divisors, digits, put, move, parts, param)}
    scope |= {n: getattr(math, n) for n in ("gcd", "lcm", "isqrt", "comb", "factorial")}
    scope |= {n: getattr(itertools, n) for n in ("combinations", "permutations", "product")}
    return scope | dict(Outcome.__members__, score=Score, print=lambda *_, **__: None)


def parameter_name(node):
    value = node.value if isinstance(node, (ast.Assign, ast.AnnAssign)) else None
    if isinstance(value, ast.Call) and ast.unparse(value.func) == "param":
        return (node.target if isinstance(node, ast.AnnAssign) else node.targets[0]).id
    return None


def run(tree, path, settings):
    """Executes the top level, taking parameters out of `settings` as they are declared."""
    scope, flags = predefined(), 0
    for node in tree.body:
        module = node.module if isinstance(node, ast.ImportFrom) else None
        if module == "__future__":
            flags = __future__.annotations.compiler_flag
        elif module != "zermelo":
            is_state = isinstance(node, ast.ClassDef) and node.name == "State"
            if is_state:
                node.decorator_list, node.bases = [], []
            exec(compile(ast.Module([node], []), path, "exec", flags), scope)
            if is_state:
                scope["State"] = reference_state.state_type(node, scope)
            elif name := parameter_name(node):
                scope[name] = settings.pop(name, scope[name])
    return scope


class Game:
    def __init__(self, path, settings):
        with open(path, encoding="utf-8-sig") as source:
            tree = ast.parse(source.read(), path)
        self.rules = run(tree, path, settings := dict(settings))
        nodes = list(ast.walk(tree))
        names = {n.id for n in nodes if isinstance(n, ast.Name)}
        calls = [n for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)]
        has_points = any(
            k.arg == "points" for n in calls if n.func.id == "move" for k in n.keywords
        )
        ends = [f for f in tree.body if getattr(f, "name", "") in ("result", "stuck")]
        returned = {ast.unparse(n) for f in ends for n in ast.walk(f) if isinstance(n, ast.Return)}
        has_end = bool(returned - {"return", "return None"})
        self.scored = not names & set(Outcome.__members__) and (has_points or has_end)
        start, state = self.rules.get("start"), self.rules["State"]
        has_start = isinstance(start, list) and all(isinstance(part, state) for part in start)
        splits = self.rules["parts"] is parts and any(n.func.id == "parts" for n in calls)
        self.is_sum = has_start or splits
        if has_start and set(settings) - {"turn"}:
            raise ValueError("fields cannot be set in a game that defines start")
        self.start = s = state(**settings)
        if self.is_sum:
            self.start = self.live(start if has_start else [s._replace(turn=0)]), s.turn

    def offers(self, s):
        return list(self.rules["moves"](s) or ())

    def live(self, states):
        return tuple(part for part in states if self.offers(part))

    def turn(self, s):
        """Takes a position or its key."""
        return s[1] if self.is_sum else s.turn

    def key(self, s):
        def fields(state):
            return reference_state.freeze(list(self.rules.get("canonical", lambda x: x)(state)))

        if self.is_sum:
            return Key(frozenset(Counter(map(fields, s[0])).items()), s[1])
        return Key(fields(s), s.turn)

    def sum_moves(self, s):
        states, turn = s
        for i, part in enumerate(states):
            for offer in self.offers(part):
                left = [part._replace(**offer.fields)] if offer.parts is None else offer.parts
                target = states[:i] + self.live(left) + states[i + 1 :], 1 - turn
                yield Move(f"{i + 1}/" * (len(states) > 1) + offer.label, target, 0, False)

    def plain_moves(self, s):
        for offer in self.offers(s):
            turn = s.turn ^ (not offer.again) if offer.turn is None else offer.turn
            target = s._replace(**offer.fields, turn=turn)
            yield Move(offer.label, target, offer.points, turn == s.turn)

    def ending(self, s):
        """As `expand`, but the outcome is just what `result` or `stuck` gives."""
        if self.is_sum:
            moves = list(self.sum_moves(s))
            return (None, moves) if moves else (Outcome.LOSS, [])
        if (end := self.rules.get("result", lambda _: None)(s)) is not None:
            return end, []
        moves = list(self.plain_moves(s))
        if len({m.label for m in moves}) < len(moves):
            raise ValueError(f"two moves share a label at {s}")
        if moves:
            return None, moves
        return self.rules.get("stuck", lambda _: 0 if self.scored else Outcome.LOSS)(s), []

    def expand(self, s):
        """Returns (outcome for the mover, []) where the game is over, else (None, moves)."""
        end, moves = self.ending(s)
        if isinstance(end, Score):
            return end[s.turn] - end[1 - s.turn], []
        return (end.for_mover(self.turn(s)) if isinstance(end, Outcome) else end), moves

    def final_points(self, s):
        """Returns what the ending `s` of a scored game adds to each player's total."""
        end = self.ending(s)[0]
        if isinstance(end, Score):
            return end
        return Score(0, abs(end)) if s.turn ^ (end < 0) else Score(abs(end), 0)

    def after(self, labels):
        """Returns the position that `labels` lead to and the two totals on the way."""
        s, totals = self.start, [0, 0]
        for label in labels:
            move = {m.label: m for m in self.expand(s)[1]}[label]
            totals[self.turn(s)] += move.gain
            s = move.target
        return s, totals
