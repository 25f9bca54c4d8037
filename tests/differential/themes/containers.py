"""The methods of lists, tuples, sets and dicts, and `collections`, `bisect` and `heapq`."""

from grammar import Theme, choices, paragraphs

HELPERS = """
import bisect
import heapq
from collections import Counter
from collections import defaultdict
from collections import deque

NAMES = {0: 10, 2: -1, 70: 3}
"""

VARIABLES = {
    "cells": ("{(0, 1), (2, a)}", "sorted(cells)"),
    "path": ("(1, b)", "path"),
    "counts": ("Counter([1, 2, 2, a])", "list(counts.items())"),
    "groups": ("defaultdict(list)", "dict(groups)"),
    "totals": ("defaultdict(int)", "dict(totals)"),
    "queue": ("deque([3, 1, b])", "queue"),
    "heap": ("[]", "(heap[:1], sorted(heap))"),
}

LEAVES = {
    "dict": choices("table ; other ; NAMES ; {2: 1, 1: 2} ; {}"),
    "tuple": choices("path ; () ; (3,) ; (2, 1, 2)"),
    "frozen": choices("frozenset() ; frozenset({1, 70}) ; frozenset(used)"),
    "cells": choices("cells ; {(1, 2), (0, 1)}"),
    "counter": choices("counts ; Counter(xs)"),
    "setop": choices("| ; & ; - ; ^"),
    "combine": choices("union ; intersection ; difference ; symmetric_difference"),
    "update": choices("""
        update ; intersection_update ; difference_update ; symmetric_difference_update"""),
}

BRANCHES = {
    "dict": choices("""
        {$int: $int, $small: $int} ; {$int: $int for i in $ints} ; dict($pairs) ; ($dict | $dict)
        {**$dict, $small: $int} ; dict.fromkeys($ints, $int) ; $dict.copy() ; dict($counter)
        {j: i for i, j in dict($dict).items()} ; dict(sorted($dict.items())) ; hide($dict)"""),
    "tuple": choices("""
        tuple($ints) ; ($tuple + $tuple) ; ($tuple * $small) ; $tuple[$index:] ; $tuple[::$step]
        (*$ints, $int) ; $pair ; hide($tuple) ; max($tuple, $tuple)"""),
    "frozen": choices("""
        frozenset($ints) ; frozenset($set) ; ($frozen $setop $set) ; $frozen.$combine($list)
        hide($frozen) ; $frozen.copy()"""),
    "cells": choices("""
        set($pairs) ; {$pair, $pair} ; ($cells $setop $cells) ; {(j, i) for i, j in $cells}
        set($dict.items()) ; $cells.$combine([*$pairs])"""),
    "counter": choices("""
        Counter($ints) ; ($counter + $counter) ; ($counter - $counter) ; ($counter & $counter)
        ($counter | $counter) ; Counter($dict) ; $counter.copy() ; (+$counter)"""),
    "int": choices("""
        len($dict) ; $dict.get($small, $int) ; ($dict | {1: 5})[$small % 2] ; sum($dict.values())
        max($dict, default=0) ; min(table, key=table.get, default=0) ; len($cells) ; len($frozen)
        $tuple.count($small) ; ($tuple + (a,)).index(a) ; ($list + [b, b]).index(b, 1) ; len($tuple)
        $counter[$small] ; $counter.total() ; totals[$small] ; len(groups[$small]) ; len(queue)
        queue[$slot] ; queue.count($small) ; bisect.bisect(sorted($ints), $int)
        bisect.bisect_left(sorted($ints), $int) ; len({$frozen, $frozen, $frozen})
        {$frozen: 1}.get($frozen, 0) ; {$tuple: 1, $tuple: 2}.get($tuple, 0)"""),
    "bool": choices("""
        $int in $dict ; $small in $dict.values() ; $pair in $dict.items() ; $dict == $dict
        not $dict ; $pair in $cells ; $cells $order $cells ; $frozen $order $set ; $small in queue
        $tuple $order $tuple ; $set.issubset($ints) ; $set.issuperset($list) ; bool(queue)
        $set.isdisjoint($frozen) ; $dict.keys() == $set ; $small in totals ; $set in {$frozen}"""),
    "str": choices("""
        str($dict) ; str($tuple) ; dump($frozen) ; dump($set $setop $frozen) ; str($counter)
        dump({$frozen, $frozen}) ; str(sorted($cells)) ; str(Counter($str).most_common(2))"""),
    "list": choices("""
        list($dict) ; list($dict.values()) ; list(reversed($dict)) ; sorted($frozen) ; list(queue)
        list($counter) ; list(Counter($ints).elements())
        heapq.nsmallest($small, $list) ; heapq.nlargest($small, $list, key=abs) ; [*$tuple]
        list(heapq.merge(sorted($ints), sorted($ints))) ; $list.copy() ; list(deque($ints))"""),
    "set": choices("""
        $set.$combine($list) ; $set.union($list, $range) ; ($set $setop $frozen) ; set($dict)
        ($dict.keys() $setop $set) ; {*$ints, *$set} ; set().union(*$grid) ; $set.copy()"""),
    "pair": choices("min($cells, default=$pair) ; max($dict.items(), default=$pair)"),
    "pairs": choices("""
        list($dict.items()) ; sorted($cells) ; $counter.most_common()
        $counter.most_common($small)"""),
    "ints": choices("$tuple ; list($dict.keys()) ; deque($ints)"),
}

STATEMENTS = choices("""
    xs.insert($index, clip($int)) ; xs.extend($range) ; ys.extend($tuple[:2]) ; xs.remove(a)
    xs.sort(reverse=$bool) ; ys.sort(key=abs) ; xs.sort(key=lambda i: i % 3, reverse=True)
    ys.clear() ; del xs[$index] ; del xs[$index:$index] ; del ys[::$step] ; xs[$index:] = $list[:4]
    xs[$index:$index] = $tuple[:3] ; xs[::2] = xs[::2][::-1] ; ys[:] = $range ; xs[1:1] = xs[:4]
    xs[::$step] = $pair ; used.$update($list) ; used.$update($frozen) ; used.remove($small)
    used.add(clip($int)) ; used $setop= $frozen ; cells.add((i, $small)) ; cells.discard($pair)
    cells $setop= $cells ; cells.$update([(0, 1), (a, b)]) ; path = $tuple[:5] ; path += ($small,)
    a, *xs, b = (0, *$tuple[:4], 1) ; table[$small] = clip($int) ; table[$small % 2] += 1
    del table[$small % 2] ; a = table.pop($small, b) ; a = table.setdefault($small, b)
    table.update($pairs) ; other.update($dict) ; i, j = table.popitem() ; other = dict($dict)
    counts[$small] += 1 ; counts[$small] -= 2 ; counts.update($ints) ; counts.subtract($ints)
    counts += Counter($ints) ; counts -= Counter($ints) ; del counts[$small] ; totals[$small] += a
    groups[$small].append(b) ; groups[$small] = xs ; groups[$small] += [1] ; groups.pop(1, None)
    queue.append($small) ; queue.appendleft(a) ; a = queue.popleft() ; b = queue.pop()
    queue.extend($range) ; queue.extendleft($list[:3]) ; queue.rotate($index) ; queue.reverse()
    queue[$slot] = $small ; heapq.heappush(heap, clip($int)) ; heap = $list[:7]; heapq.heapify(heap)
    a = heapq.heappushpop(heap, $small) ; b = heapq.heappop(heap) if heap else 0
    xs.sort(); bisect.insort(xs, clip($int))""") + paragraphs("""
    for i, j in list($dict.items())[:3]:
        @loop

    for key_N, value_N in table.items():
        table[key_N] = value_N + $small

    for i in $ints:
        groups[i % 3].append(i)

    frozen_N = first_N = $frozen
    frozen_N $setop= $set
    log.append(dump([frozen_N, first_N]))

    edges_N = defaultdict(set)
    for i, j in $pairs:
        edges_N[i % 3].add(j)
    used = edges_N[$small]
    log.append(dump(edges_N))

    while queue and fuel > 0:
        fuel -= 1
        i = queue.popleft()
        if i not in used:
            used.add(i)
            queue.extend([i // 2, i % 5])""")

THEME = Theme(HELPERS, VARIABLES, LEAVES, BRANCHES, STATEMENTS)
