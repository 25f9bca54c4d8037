"""The meaning of a rules file: what CPython makes of it. It accepts more than the language does."""

import ast
import enum
import itertools
import math
from collections import Counter, namedtuple


class Outcome(enum.Enum):
    LOSS, DRAW, WIN, FIRST, SECOND = -1, 0, 1, "first", "second"

    def __str__(self):
        return self.name

    def for_mover(self, turn):
        return {"first": 1 - 2 * turn, "second": 2 * turn - 1}.get(self.value, self.value)


class SortedSet(frozenset):
    def __iter__(self):
        return iter(sorted(frozenset.__iter__(self)))


for _name in ("__or__", "__and__", "__sub__", "__xor__"):
    _operator = getattr(frozenset, _name)
    setattr(SortedSet, _name, lambda a, b, op=_operator: SortedSet(op(a, b)))


class FrozenList(list):
    def __hash__(self):
        return hash(tuple(self))

    def _refuse(self, *_):
        raise TypeError("state fields are read-only")

    __setitem__ = __iadd__ = append = pop = _refuse


class SetsAreSorted(ast.NodeTransformer):
    def visit_Set(self, node):
        return ast.Call(ast.Name("set", ast.Load()), [self.generic_visit(node)], [])

    visit_SetComp = visit_Set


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


def store(name, kind, value):
    """Returns `value` in its hashable form, or raises if the field's type does not admit it."""
    origin = getattr(kind, "__origin__", None)
    if origin is SortedSet:
        return SortedSet(store(name, kind.__args__[0], x) for x in value)
    if origin is list:
        items = FrozenList(store(name, kind.__args__[0], x) for x in value)
        if len(kind.__args__) > 1 and len(items) > kind.__args__[1]:
            raise ValueError(f"{name} holds more than {kind.__args__[1]} items")
        return items
    if not isinstance(value, int) or (isinstance(kind, range) and int(value) not in kind):
        raise ValueError(f"{name} cannot hold {value!r}")
    return bool(value) if kind is bool else int(value)


Move = namedtuple("Move", "label target gain keeps_turn")


class Game:
    def __init__(self, path, settings):
        with open(path, encoding="utf-8-sig") as source:
            tree = ast.parse(source.read(), path)
        names = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name)}
        has_points = any(isinstance(n, ast.keyword) and n.arg == "points" for n in ast.walk(tree))
        self.rules = self.run(tree, path, settings := dict(settings))
        ends = [f for f in tree.body if getattr(f, "name", "") in ("result", "stuck")]
        returned = {ast.unparse(n) for f in ends for n in ast.walk(f) if isinstance(n, ast.Return)}
        has_end = bool(returned - {"return", "return None"})
        self.scored = not names & set(Outcome.__members__) and (has_points or has_end)
        self.is_sum = "parts" in names or "start" in self.rules
        self.start = self.position(settings)

    def position(self, fields):
        if "start" in self.rules and set(fields) - {"turn"}:
            raise ValueError("fields cannot be set in a game that defines start")
        s = self.rules["State"](**fields)
        return (
            (self.live(self.rules.get("start", [s._replace(turn=0)])), s.turn) if self.is_sum else s
        )

    def live(self, parts):
        return tuple(part for part in parts if next(self.rules["moves"](part), None))

    def run(self, tree, path, settings):
        """Executes the top level, taking parameters out of `settings` as they are declared."""
        scope = {f.__name__: f for f in (is_prime, divisors, digits, put)}
        scope |= {n: getattr(math, n) for n in ("gcd", "lcm", "isqrt", "comb", "factorial")}
        scope |= {n: getattr(itertools, n) for n in ("combinations", "permutations", "product")}
        scope |= dict(Outcome.__members__, set=SortedSet, param=lambda default, _help="": default)
        scope["move"] = lambda label, /, points=0, again=False, **new: (label, new, points, again)
        scope["parts"] = lambda label, *states: (label, states, 0, False)
        for node in ast.fix_missing_locations(SetsAreSorted().visit(tree)).body:
            exec(compile(ast.Module([node], []), path, "exec"), scope)
            if isinstance(node, ast.ClassDef):
                scope["State"] = self.state_type(scope["State"])
            elif name := parameter_name(node):
                scope[name] = settings.pop(name, scope[name])
        return scope

    def state_type(self, declared):
        self.kinds = dict(declared.__annotations__, turn=range(2))
        defaults = {n: getattr(declared, n) for n in declared.__annotations__} | {"turn": 0}
        fields = namedtuple("State", self.kinds)
        return lambda **given: fields(**self.checked(defaults | given))

    def checked(self, fields):
        return {n: store(n, self.kinds[n], v) for n, v in fields.items()}

    def turn(self, s):
        return s[1] if self.is_sum else s.turn

    def key(self, s):
        canonical = self.rules.get("canonical", lambda same: same)
        if self.is_sum:
            return frozenset(Counter(map(canonical, s[0])).items()), s[1]
        return canonical(s)._replace(turn=s.turn)

    def part_moves(self, part):
        for label, new, _, _ in self.rules["moves"](part):
            yield label, (part._replace(**self.checked(new)),) if isinstance(new, dict) else new

    def expand(self, s):
        """Returns (outcome for the mover, []) where the game is over, else (None, moves)."""
        if self.is_sum:
            parts, turn = s
            moves = [
                Move(
                    f"{i + 1}/" * (len(parts) > 1) + text(label),
                    (parts[:i] + self.live(left) + parts[i + 1 :], 1 - turn),
                    0,
                    False,
                )
                for i, part in enumerate(parts)
                for label, left in self.part_moves(part)
            ]
            return (None, moves) if moves else (-1, [])
        end = self.rules.get("result", lambda _: None)(s)
        if end is None:
            moves = [
                Move(
                    text(label),
                    s._replace(**self.checked(new), turn=s.turn ^ (not again)),
                    gain,
                    again,
                )
                for label, new, gain, again in self.rules["moves"](s)
            ]
            if len({m.label for m in moves}) < len(moves):
                raise ValueError(f"two moves share a label at {s}")
            if moves:
                return None, moves
            end = self.rules.get("stuck", lambda _: 0 if self.scored else Outcome.LOSS)(s)
        return (end if self.scored else end.for_mover(s.turn)), []

    def after(self, labels):
        """Returns the position that `labels` lead to and the two totals on the way."""
        s, totals = self.start, [0, 0]
        for label in labels:
            move = {m.label: m for m in self.expand(s)[1]}[label]
            totals[self.turn(s)] += move.gain
            s = move.target
        return s, totals


def text(label):
    return ":".join(map(str, label)) if isinstance(label, (tuple, list)) else str(label)


def parameter_name(node):
    value = node.value if isinstance(node, (ast.Assign, ast.AnnAssign)) else None
    if value and ast.unparse(value).startswith("param("):
        return (node.target if isinstance(node, ast.AnnAssign) else node.targets[0]).id
    return None
