"""Functions as values, closures, ways of passing arguments, `functools` and `operator`.

A $fn takes an int and gives one, and an $op takes two.
"""

from grammar import Theme, choices, paragraphs

HELPERS = """
import operator
from functools import cache
from functools import cmp_to_key
from functools import lru_cache
from functools import partial
from functools import reduce
from functools import wraps

def twice(f, x):
    return f(f(x))

def compose(f, g):
    return lambda x: f(g(x))

def running(total=0):
    def add(x):
        nonlocal total
        total += x
        return total
    return add

def weighted(first, *rest, scale=1, **named):
    return scale * (first + 2 * sum(rest)) + sum(len(k) * n for k, n in named.items())

def described(x, /, y=1, *rest, z=None, **named):
    return str((x, y, rest, z, named))

def negated(f):
    @wraps(f)
    def wrapper(*args, **kwargs):
        return -f(*args, **kwargs)
    return wrapper

@negated
def minus_sum(x, y=1):
    return x + y

@cache
def ways(n):
    return 1 if n < 2 else ways(n - 1) + ways(n - 2)

@lru_cache(maxsize=None)
def spread(items, by=1):
    return tuple(x + by for x in items)

@lru_cache(maxsize=2)
def halves(members):
    return frozenset(x // 2 for x in members)

ACTIONS = {"neg": lambda x: -x, "abs": abs, "clip": clip}
"""

VARIABLES = {"fn": ("$simplefn", "fn(3)"), "accrue": ("running()", "accrue(0)")}

LEAVES = {
    "simplefn": choices("abs ; same ; (lambda i: i + a) ; (lambda i: i % 3) ; scaled"),
    "fn": choices("$simplefn ; fn ; fn ; accrue ; operator.neg ; minus_sum ; int ; clip"),
    "op": choices("""
        operator.add ; operator.sub ; operator.mul ; operator.xor ; operator.or_ ; operator.and_
        max ; min ; gcd ; scaled ; minus_sum ; weighted"""),
    "relation": choices("lt ; le ; eq ; ne ; ge ; gt"),
}

BRANCHES = {
    "fn": choices("""
        (lambda i: clip($int)) ; (lambda i, j=$int: clip($int)) ; compose($fn, $fn) ; hide($fn)
        partial($op, $small) ; partial(scaled, plus=$int) ; running($small) ; negated($fn)
        ($fn if $bool else $fn) ; [$fn, $fn][$slot] ; ACTIONS[['neg', 'abs', 'clip'][$small % 3]]
        $list.count ; (lambda *rest: rest[0] + len(rest))"""),
    "op": choices("(lambda i, j: clip($int)) ; hide($op) ; $op"),
    "int": choices("""
        $fn($int) ; $fn($int) ; $op($int, $int) ; $op(*$pair) ; twice($fn, $int) ; ways($small * 20)
        reduce($op, $list[:5], $int) ; max($ints, key=$fn, default=0) ; min($int, $int, key=$fn)
        weighted($int, *$ints) ; weighted(*$pair, scale=$int, extra=$int) ; sum(map($fn, $ints))
        scaled(**{'x': $int, 'plus': $int}) ; scaled(plus=accrue(1), x=accrue(2))
        operator.itemgetter($slot)($pair) ; (lambda: $int)() ; minus_sum(y=$int, x=$int)"""),
    "bool": choices("""
        operator.$relation($int, $int) ; operator.contains($list, $int) ; callable(hide($fn))
        any(map($fn, $ints)) ; operator.not_($int)"""),
    "str": choices("""
        described($int) ; described(*$pair, $str, z=$bool) ; described($list, y=$str, x=$int)
        described($int, **{'z': 1, 'k': $int}, last=$str)"""),
    "list": choices("""
        sorted($ints, key=$fn) ; sorted($ints, key=$fn, reverse=$bool) ; list(spread(tuple($ints)))
        sorted($ints, key=lambda i: (i % 2, -i)) ; [f($small) for f in [$fn, $fn]]
        sorted($ints, key=cmp_to_key(lambda i, j: i % 5 - j % 5)) ; list(spread($pair, by=$int))
        [f() for f in [lambda: i for i in $range]] ; [f() for f in [lambda i=i: i for i in $range]]
        sorted(halves(frozenset($set)))"""),
    "set": choices("reduce(operator.or_, [$set, $set], set()) ; set(map(abs, $set))"),
    "ints": choices("""
        map($fn, $ints) ; map($op, $ints, $ints) ; filter($fn, $ints) ; filter(None, $ints)"""),
    "pairs": choices("sorted($pairs, key=operator.itemgetter(1)) ; map(divmod, $ints, [2, 3])"),
}

STATEMENTS = choices("""
    fn = $fn ; fn = compose(fn, $simplefn) ; a = clip(fn(b)) ; accrue($small) ; accrue = running(a)
    log.append(str($fn($small)))""") + paragraphs("""
    def step_N():
        @inner
    step_N()
    @block
    step_N()

    def step_N(n, by=$small):
        @inner
        return clip(n * by + a)
    b = step_N($small) + step_N(by=2, n=a)

    def walk_N(n):
        nonlocal b
        if n > 0:
            b += n
            used.add(n)
            walk_N(n - 1)
            grow(xs, b)
    walk_N($small)

    def bump_N():
        nonlocal a
        a += 1
        return a
    log.append(str([a, bump_N(), a + bump_N(), a]))
    a += bump_N()

    late_N = []
    for i in $range:
        late_N.append(lambda: i + a)
        late_N.append(lambda i=i: i + a)
    @block
    ys = [f() for f in late_N][:6]

    def outer_N(n):
        def inner(m):
            nonlocal n, j
            n, j = n + m, n
            return n
        return inner
    first_N, second_N = outer_N($small), outer_N(a)
    xs = [first_N(1), second_N(2), first_N(3)]

    def even_N(n):
        return n == 0 or odd_N(n - 1)
    def odd_N(n):
        return n != 0 and even_N(n - 1)
    flag = even_N($small)

    base_N = $small
    @cache
    def paths_N(n):
        return base_N if n < 2 else paths_N(n - 1) + paths_N(n - 2)
    a = paths_N(40 + $small)""")

THEME = Theme(HELPERS, VARIABLES, LEAVES, BRANCHES, STATEMENTS)
