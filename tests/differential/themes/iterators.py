"""Generators and iterators as values, and `itertools`.

Only statements draw on the variables, so that no iterator is asked for an item while it makes one.
"""

from grammar import Theme, choices, paragraphs

HELPERS = """
import itertools
from itertools import accumulate
from itertools import chain
from itertools import count
from itertools import cycle
from itertools import groupby
from itertools import islice
from itertools import repeat

def naturals(n=0):
    while True:
        yield n
        n += 1

def traced(log, items):
    log.append("begin")
    for item in items:
        log.append(str(item))
        yield item
    log.append("end")

def relay(first, second):
    # CPython would close a generator that `yield from` was reading when this one is dropped.
    for item in first:
        yield item
    yield from [0]
    for item in second:
        yield item

def alternate(first, second):
    for item in first:
        yield item
        yield next(second, -1)

def take(items, n):
    return [item for _, item in zip(range(n), items)]
"""

VARIABLES = {
    "gen": ("$startgen", "list(islice(gen, 3))"),
    "twin": ("$starttwin", "next(twin, None)"),
}

LEAVES = {
    "startgen": choices("naturals(a) ; iter(xs) ; countdown(9) ; (i * b for i in range(7))"),
    "starttwin": choices("gen ; gen ; iter(gen) ; cycle([1, 2]) ; reversed(ys)"),
    "endless": choices("naturals() ; count(a) ; count(5, -2) ; cycle([3, 1, 2]) ; repeat(b)"),
    "held": choices("gen ; gen ; twin ; hide(gen) ; same(twin)"),
}

BRANCHES = {
    "endless": choices("""
        naturals($int) ; count($int, $step) ; cycle($list + [0]) ; chain($ints, $endless)
        (clip($int) for i in $endless) ; accumulate($endless) ; map(abs, $endless) ; hide($endless)
        relay($ints, $endless) ; islice($endless, $small, None, 2)"""),
    "ints": choices("""
        islice($endless, $small) ; islice($endless, $small, 6, 2) ; islice($ints, $small, None)
        chain($ints, $ints) ; chain.from_iterable($grid) ; accumulate($ints) ; repeat($int, $small)
        accumulate($ints, max, initial=$int) ; itertools.takewhile(lambda i: $bool, $ints)
        itertools.dropwhile(lambda i: $bool, $ints) ; itertools.compress($ints, $endless)
        itertools.filterfalse(lambda i: i % 2, $ints) ; itertools.starmap(max, $pairs) ; iter($ints)
        relay($ints, $ints) ; traced(log, $ints) ; alternate($ints, $endless) ; hide($ints)
        chain(*itertools.tee($ints)) ; iter([0, *$list].pop, 0)"""),
    "pairs": choices("""
        itertools.pairwise($ints) ; itertools.zip_longest($ints, $ints, fillvalue=$int)
        zip($ints, $endless) ; itertools.combinations_with_replacement($list[:3], 2)
        ((key, len(list(run))) for key, run in groupby($ints)) ; zip(*[iter($ints)] * 2)
        ((key, sum(run)) for key, run in groupby($ints, key=lambda i: i % 2))
        zip($pair, $pair, strict=True) ; islice(enumerate($endless), $small)"""),
    "int": choices("""
        next($endless) ; next(iter($ints), $int) ; next((i for i in $ints if $bool), -1)
        sum(islice($endless, $small))"""),
    "bool": choices("$int in iter($ints) ; next(iter($ints), None) is None"),
    "list": choices("take($endless, $small) ; take($ints, $small) ; list($ints) ; [*$ints]"),
}

STATEMENTS = choices("""
    gen = iter($ints) ; gen = $endless ; twin = gen ; gen, twin = twin, gen ; twin = iter($list)
    gen = traced(log, gen) ; gen = (i + a for i in gen) ; twin = chain([$small], $held)
    gen = relay(islice($held, 2), twin) ; gen, twin = itertools.tee(gen) ; a = clip(next($held))
    b = clip(next($held, -1)) ; next($held, None) ; xs = take($held, $small) ; twin = map(abs, gen)
    ys = list(islice($held, $small)) ; flag = $small in islice($held, 4) ; i, j = islice($held, 2)
    flag = any(i % 2 for i in islice($held, 5)) ; xs.extend(islice($held, 2))
    log.append(str(list(islice(zip($held, $held), 2))))""") + paragraphs("""
    for _, i in zip(range(3), $held):
        @loop

    for j in $held:
        fuel -= 1
        if fuel <= 0 or j % 3 == 0:
            break
    else:
        log.append('drained')

    def produce_N():
        nonlocal a
        for n in range($small + 1):
            a += 1
            yield a + n + len(xs)
    gen = produce_N()

    once_N = ($int for i in $ints)
    @block
    log.append(str([next(once_N, None), list(once_N), list(once_N)]))

    several_N = [countdown(n) for n in range(2, 6)]
    xs = [next(each, 0) for each in several_N + several_N]""")

THEME = Theme(HELPERS, VARIABLES, LEAVES, BRANCHES, STATEMENTS)
