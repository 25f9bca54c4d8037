// The prelude's itertools.

#include <string_view>

#include "core/rules/infer/prelude.h"

namespace zermelo::rules::infer {

std::string_view ItertoolsText() {
  return R"py(
def combinations(iterable, r):
    pool = list(iterable)
    assert r >= 0, "the length of combinations cannot be negative"
    if r > len(pool):
        return
    chosen = list(range(r))
    while True:
        yield tuple([pool[j] for j in chosen])
        i = r - 1
        while i >= 0 and chosen[i] == len(pool) - r + i:
            i -= 1
        if i < 0:
            return
        chosen[i] += 1
        for k in range(i + 1, r):
            chosen[k] = chosen[k - 1] + 1

def permutations(iterable, r=None):
    pool = list(iterable)
    length = len(pool) if r is None else +r
    assert length >= 0, "the length of permutations cannot be negative"
    if length > len(pool):
        return
    # The items not chosen follow those that are, in ascending order.
    order = list(range(len(pool)))
    while True:
        yield tuple([pool[order[j]] for j in range(length)])
        i = length - 1
        while i >= 0 and (i == len(order) - 1 or order[i] > order[-1]):
            order.append(order.pop(i))
            i -= 1
        if i < 0:
            return
        k = i + 1
        while order[k] < order[i]:
            k += 1
        order[i], order[k] = order[k], order[i]

def _itertools_combinations_with_replacement(iterable, r):
    pool = list(iterable)
    assert r >= 0, "the length of combinations cannot be negative"
    if r and not pool:
        return
    chosen = [0] * r
    while True:
        yield tuple([pool[j] for j in chosen])
        i = r - 1
        while i >= 0 and chosen[i] == len(pool) - 1:
            i -= 1
        if i < 0:
            return
        chosen[i:] = [chosen[i] + 1] * (r - i)

def product(*rows, repeat=1):
    return _product(_lists(rows), repeat)

def _lists(iterable):
    return [list(row) for row in iterable]

def _product(lists, repeat):
    assert repeat >= 0, "repeat cannot be negative"
    pools = list(lists) * repeat
    if not all(pools):
        return
    chosen = [0] * len(pools)
    while True:
        yield tuple([pools[j][chosen[j]] for j in range(len(pools))])
        i = len(pools) - 1
        while i >= 0 and chosen[i] == len(pools[i]) - 1:
            chosen[i] = 0
            i -= 1
        if i < 0:
            return
        chosen[i] += 1

def _itertools_count(start=0, step=1):
    number = start
    while True:
        yield number
        number = number + step

def _itertools_repeat(item, times=None):
    done = 0
    while times is None or done < times:
        yield item
        done += 1

def _itertools_cycle(iterable):
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        for item in seen:
            yield item

def _itertools_chain(*rows):
    for row in rows:
        for item in row:
            yield item

def _itertools_chain_from_iterable(iterable):
    for row in iterable:
        for item in row:
            yield item

def _itertools_accumulate(iterable, func=None, initial=None):
    has_total = initial is not None
    if initial is not None:
        total = initial
        yield total
    for item in iterable:
        if has_total:
            total = total + item if func is None else func(total, item)
        else:
            total = item
        has_total = True
        yield total

def _itertools_islice(iterable, *bounds):
    assert 1 <= len(bounds) <= 3, "islice takes a stop, or a start, a stop and a step"
    start, stop, step = ([0, *bounds, 1] if len(bounds) == 1 else [*bounds, 1])[:3]
    wanted = 0 if start is None else start
    stride = 1 if step is None else step
    assert wanted >= 0 and stride > 0 and (stop is None or stop >= 0), "islice cannot count back"
    end = None if stop is None else max(wanted, stop)
    if end == 0:
        return
    taken = 0
    for item in iterable:
        if taken == wanted:
            yield item
            wanted += stride
        taken += 1
        if taken == end:
            return

def _itertools_pairwise(iterable):
    has_last = False
    for item in iterable:
        if has_last:
            yield last, item
        last = item
        has_last = True

def _itertools_takewhile(predicate, iterable):
    for item in iterable:
        if not predicate(item):
            return
        yield item

def _itertools_dropwhile(predicate, iterable):
    is_dropping = True
    for item in iterable:
        is_dropping = is_dropping and bool(predicate(item))
        if not is_dropping:
            yield item

def _itertools_filterfalse(predicate, iterable):
    for item in iterable:
        if not (item if predicate is None else predicate(item)):
            yield item

def _itertools_compress(iterable, selectors):
    for item, is_kept in zip(iterable, selectors):
        if is_kept:
            yield item

def _itertools_starmap(function, iterable):
    for arguments in iterable:
        yield function(*arguments)

def _itertools_zip_longest(*rows, fillvalue=None):
    sources = [iter(row) for row in rows]
    while True:
        items = []
        has_any = False
        for source in sources:
            for item in source:
                items.append(item)
                has_any = True
                break
            else:
                items.append(fillvalue)
        if not has_any:
            return
        yield tuple(items)

# A group reads from the source that all share, and ends when the next group is asked for.
def _itertools_groupby(items, key=None):
    source = iter(items)
    waiting = []  # The key and the item that have been read, if any.
    groups = 0

    def has_waiting():
        if not waiting:
            for item in source:
                waiting.append((item if key is None else key(item), item))
                break
        return bool(waiting)

    def group(number, wanted):
        while number == groups and has_waiting() and _equal_as_items(wanted, waiting[0][0]):
            yield waiting.pop()[1]

    while has_waiting():
        current = waiting[0][0]
        yield current, group(groups, current)
        groups += 1
        while has_waiting() and _equal_as_items(current, waiting[0][0]):
            waiting.pop()

def _itertools_tee(items, n=2):
    source = iter(items)
    seen = []

    def reader():
        at = 0
        while True:
            if at == len(seen):
                for item in source:
                    seen.append(item)
                    break
                else:
                    return
            yield seen[at]
            at += 1

    return tuple([reader() for _ in range(n)])
)py";
}

}  // namespace zermelo::rules::infer
