"""Lists, sets and dicts of ints that are reached, and changed, by more than one route.

$alist, $aset and $adict give a container that may be changed, and usually one that is shared.
"""

from grammar import Theme, choices, paragraphs

HELPERS = """
import copy
import operator
from dataclasses import dataclass

@dataclass
class Holder:
    held: object

def mark(seen, x):
    seen |= {x}

def unmark(seen, x):
    seen -= {x}
    return len(seen)

def mark_copy(seen, x):
    seen = seen | {x}
    return len(seen)

def visit(seen, x):
    if x not in seen:
        seen.add(x)
        visit(seen, x // 2)
    return seen

def stretch(items, x):
    items += [x]
    del items[9:]
    return len(items)

def stretch_copy(items, x):
    items = items + [x]
    return len(items)

def rotate(items):
    items[:] = items[1:] + items[:1]
    return items

def tally(table, key):
    table[key] = table.get(key, 0) + 1
    return table[key]

def merge(target, source):
    target |= source

def pick(first, second, which):
    return first if which else second

def adder(seen):
    return lambda x: seen.add(x)

def marking(seen, items):
    for item in items:
        seen.add(item)
        yield len(seen)
"""

VARIABLES = {
    "seen": ("$startset", "sorted(seen)"),
    "table": ("{1: 2, 0: a}", "table"),
    "other": ("$startdict", "other"),
    "rows": ("$startrows", "rows"),
    "sets": ("$startsets", "[sorted(each) for each in sets]"),
    "named": ("{'x': xs, 'y': [5]}", "named"),
    "bundle": ("(ys, used, table)", "(bundle[0], sorted(bundle[1]), bundle[2])"),
}

LEAVES = {
    "startset": choices("used ; used ; set() ; {0, 2} ; set(used)"),
    "startdict": choices("table ; {} ; dict(table)"),
    "startrows": choices("[xs, ys] ; [[0, 1]] * 2 ; [[0, 1] for _ in range(2)] ; [xs, xs]"),
    "startsets": choices("[used, seen] ; [{1}] * 2 ; [set(), {4}] ; [set() for _ in range(2)]"),
    "slot": choices("0 ; 1 ; -1"),
    "name": choices("'x' ; 'y'"),
    "item": choices("0 ; 1 ; 2 ; 3 ; 5 ; 61 ; 62 ; 63 ; 64 ; (-1) ; a ; i"),
    "alist": choices("xs ; ys ; xs ; ys ; rows[$slot] ; named[$name] ; bundle[0]"),
    "aset": choices("used ; seen ; used ; seen ; sets[$slot] ; bundle[1]"),
    "adict": choices("table ; other ; table ; bundle[2]"),
}

# Ways for a container to pass through something else and stay itself, or become a copy.
ROUTES = choices("""
    ? ; ? ; ? ; same(?) ; hide(?) ; pick(?, ?, $bool) ; (? if $bool else ?) ; (? or ?) ; [?][0]
    (0, ?)[1] ; {'k': ?}['k'] ; (lambda: ?)() ; (lambda given=?: given)() ; Holder(?).held
    next(iter([?])) ; max([?, ?], key=len) ; ?.copy() ; copy.copy(?) ; copy.deepcopy(?)""")


def routes(kind):
    return [route.replace("?", kind) for route in ROUTES]


BRANCHES = {
    "alist": routes("$alist") + choices("$alist[:] ; list($alist) ; rotate($alist)"),
    "aset": routes("$aset") + choices("set($aset) ; ($aset | $aset) ; visit($aset, $item)"),
    "adict": routes("$adict") + choices("dict($adict) ; {**$adict} ; ($adict | $adict)"),
    "int": choices("""
        len($aset) ; sum($aset) ; sum($alist) ; unmark($aset, $item) ; mark_copy($aset, $item)
        stretch($alist, $item) ; stretch_copy($alist, $item) ; tally($adict, $item)
        sum(marking($aset, $range)) ; $adict.get($item, 0)"""),
    "bool": choices("""
        $alist is $alist ; $aset is $aset ; $adict is not $adict ; $aset == $aset ; $item in $aset
        $adict == $adict ; $alist == $alist"""),
    "list": choices("$alist ; list($adict) ; sorted($aset)"),
    "set": choices("$aset"),
}

STATEMENTS = choices("""
    xs = $alist ; ys = $alist ; used = $aset ; seen = $aset ; seen = used ; other = $adict
    used, seen = seen, used ; used = seen = {$item} ; seen = $set | $set ; table = other = {}
    rows[$slot] = $alist ; sets[$slot] = $aset ; named[$name] = $alist ; rows = copy.deepcopy(rows)
    bundle = $alist, $aset, $adict ; xs, used, other = bundle ; sets = copy.deepcopy(sets)
    rows = [row[:] for row in rows] ; sets = sets[:] ; rows.reverse() ; named = dict(named)
    $aset.add($item) ; $aset.discard($item) ; $aset.clear() ; $aset.update($list) ; seen.add($item)
    used |= $aset ; seen &= $set ; seen ^= $aset ; used -= $aset ; seen = seen | {$item}
    seen |= {$item} ; sets[$slot] |= {$item} ; sets[$slot] -= $set ; mark($aset, $item)
    mark(used, $item) ; merge($aset, $set) ; merge($adict, $adict) ; adder($aset)($item)
    operator.ior($aset, {$item}) ; operator.iadd($alist, [$item]) ; visit($aset, $item)
    $alist.append($item) ; $alist.reverse() ; $alist.sort() ; $alist[:1] = [$item, $item]
    rows[$slot] += [$item] ; named[$name] += [$item] ; rows[$slot][0] += 1 ; xs = xs + [$item]
    a = stretch($alist, $item) ; rotate($alist) ; xs *= 2; del xs[7:] ; ys += ys; del ys[7:]
    $adict[$item] = clip($int) ; $adict.pop($item, None) ; other |= {$item: a} ; $adict.clear()
    b = tally($adict, $item) ; other = other | {$item: b} ; log.append(str(sorted($aset)))
    log.append(str((len(used), unmark(seen, $item), len(used)))) ; log.append(str($alist))
    log.append(dump((xs, used, stretch(xs, $item), unmark(used, 1))))""") + paragraphs("""
    for each_N in $somesets:
        each_N |= {$item}

    for each_N in $somelists:
        each_N += [$item]

    def keep_N(x, kept=$aset):
        kept.add(x)
        return len(kept)
    @block
    a = keep_N($item) + keep_N($item, {9}) + keep_N($item)

    def keep_N(x, kept=[]):
        kept.append(x)
        return kept
    xs = keep_N($item)
    @block
    ys = keep_N($item)

    def change_N():
        nonlocal seen
        seen |= {$item}
        seen = $aset
    change_N()
    seen.add($item)

    add_N = $aset.add
    push_N = $alist.append
    @block
    add_N($item)
    push_N($item)

    holder_N = Holder($aset)
    holder_N.held |= {$item}
    @block
    seen = holder_N.held

    lazy_N = marking($aset, [$item, 8, 9])
    a = next(lazy_N)
    @block
    b = sum(lazy_N)

    before_N = frozenset($aset), tuple($alist)
    @block
    log.append(dump(before_N))

    for j in xs:
        grow($alist, j)
        if len(xs) > 5 and j % 2:
            xs.pop(0)""")

LEAVES["somesets"] = choices("sets ; (used, seen) ; [used] ; {0: seen}.values() ; hide(sets)")
LEAVES["somelists"] = choices("rows ; (xs, ys) ; named.values() ; hide(rows)")

THEME = Theme(HELPERS, VARIABLES, LEAVES, BRANCHES, STATEMENTS)
