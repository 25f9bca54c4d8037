"""Variables and containers of mixed types, `isinstance`, `match`, `:=` and `raise`.

An $any is compared only with a $scalar or with its own copy, lest a list meet a tuple.
"""

from grammar import Theme, choices, paragraphs

HELPERS = """
import copy

def poke(x, n):
    if isinstance(x, list):
        x += [n]
    elif isinstance(x, set):
        x |= {n}
    elif isinstance(x, dict):
        x[n] = n
    return x

def weigh(x):
    if x is None:
        return -1
    if isinstance(x, int):
        return x + 0
    return int(x) if isinstance(x, float) else len(x)

def classify(n):
    if n % 4 == 0:
        return n > 0
    if n % 4 == 1:
        return n
    if n % 4 == 2:
        return str(n)

def checked(n):
    if n % 7 == 6:
        raise ValueError(f"{n} is unlucky")
    return n
"""

VARIABLES = {
    "v": ("$scalar", "dump(v)"),
    "u": ("hide($shared)", "dump(u)"),
    "mix": ("$number", "mix"),
    "maybe": ("None", "maybe"),
    "box": ("[$scalar, $shared, a]", "dump(box)"),
    "bag": ("{'k': $shared, 1: None}", "dump(bag)"),
    "keys": ("{None, 'a', 2}", "dump(keys)"),
}

LEAVES = {
    "shared": choices("xs ; ys ; used ; table"),
    "scalar": choices("None ; True ; False ; 0 ; 1 ; a ; 'a' ; '' ; word ; 1.0 ; 2.5 ; flag"),
    "number": choices("True ; False ; 0 ; 1 ; 2 ; flag ; a"),
    # No two of different types are equal, since which one a set keeps is not defined.
    "key": choices("None ; 'a' ; 2 ; a ; word ; (1, 'a') ; () ; frozenset({1}) ; 2.5"),
    "any": choices("v ; u ; v ; u ; box[$slot] ; bag.get('k') ; $scalar ; $shared ; mix ; maybe"),
    "class": choices("""
        int ; bool ; str ; list ; tuple ; set ; frozenset ; dict ; float ; (int, str)
        (list, tuple)"""),
    "pattern": choices("""
        None ; True ; 0 ; 1 | 2 ; -1 ; 'a' | 'abc' ; 2.5 ; [] ; [_] ; [_, _] ; (4, *_) ; [*_, 7]
        int() ; bool() ; str() ; list() ; set() ; {'k': _} ; {1: 2} ; [int(), [*_]] ; tuple()"""),
}

BRANCHES = {
    "number": choices("""
        mix ; ($bool) ; clip($int) ; (same($number) or $number) ; (same($number) and $number)
        ($number if $bool else $number) ; max($number, $number) ; min([$number, $number])
        ($number & $number) ; ($number | $number) ; [$number, $number][$slot] ; same($number)
        abs($number) ; sum([$number]) ; clip($number * $number)"""),
    "scalar": choices("$number ; $str[:4] ; classify(clip($int)) ; maybe ; $scalar"),
    "key": choices("clip($int) ; $str[:3] ; ($key, $key) ; frozenset([$key, $key]) ; $key"),
    "any": choices("""
        $scalar ; $number ; $key ; $alist ; $aset ; $adict ; $list[:4] ; $pair ; [$any, $any] ; $any
        ($any, $any) ; {$scalar: $any} ; (hide($any) or $any) ; (hide($any) and $any) ; same($any)
        ($any if $bool else $any) ; poke($any, $item) ; bag.get($scalar, $any) ; {$key, $key}
        copy.deepcopy($any) ; copy.copy($any) ; first_above($list, $int)"""),
    "int": choices("""
        weigh($any) ; weigh($any) ; ($number + $number) ; (-$number) ; (maybe or 0) ; len(box)
        (b if maybe is None else maybe) ; box.count($scalar) ; len({$scalar, $scalar, $scalar})
        ((w := $int) + w) ; (w if (w := $int) > 2 else 0) ; checked($int) ; len(keys)
        [5, 6, 7][$number % 3] ; sum(weigh(each) for each in box[:])"""),
    "bool": choices("""
        hide($any) is None ; hide($any) is True ; same($number) is False
        isinstance($any, $class) ; isinstance($any, $class)
        bool(hide($any)) ; hide($any) == $scalar ; hide($scalar) != $any ; $scalar in box
        $scalar in bag ; $key in keys ; maybe is not None ; $number $order $number ; not v
        u is $shared ; $number in $set ; $number in $range ; maybe == $small ; type(v) is int"""),
    "str": choices("""
        dump($any) ; str($number) ; str([$number, $number]) ; repr($scalar) ; f'{mix}{maybe}'
        str({$scalar: 1, $scalar: 2}) ; str(sorted({$number, $number}))
        str(sorted([$number, $number, $number])) ; str(sorted([$scalar, $scalar], key=repr))"""),
    "list": choices("""
        [weigh(each) for each in box[:]] ; [w for i in $range if (w := $int) % 2]
        [each + 0 for each in box if isinstance(each, int)]"""),
}

STATEMENTS = choices("""
    v = $any ; u = $any ; v, u = u, v ; v = $scalar ; mix = $number ; mix += $number ; mix |= flag
    mix &= $number ; maybe = clip($int) ; maybe = None ; maybe = first_above($list, $small)
    box.append($any) ; box[$slot] = $any ; box.insert(0, $scalar) ; box += $list[:2] ; box.reverse()
    v, *box = $any, $any, $any, *box[:3] ; bag[$scalar] = $any ; bag[$key] = $any ; keys.add($key)
    v = bag.pop($scalar, $any) ; u = bag.setdefault($key, $any) ; keys.discard($key)
    keys ^= {$key, $key} ; poke($any, $item) ; poke(u, $item) ; poke(box[$slot], $item)
    v = xs; v += [$item] ; v = used; v |= {$item} ; v = $pair; v += (1,) ; v = a; v += 1
    log.append(dump($any)) ; a = weigh($any) ; print($any, end='')
    assert $bool or a > 2, word
    log.append(str(a + (a := clip($int)) + a)) ; log.append(dump($risky))""") + paragraphs("""
    if isinstance(u, list):
        u.append($item)
    elif isinstance(u, set):
        u.add($item)
    else:
        @block

    if (maybe := first_above($list, $small)) is not None:
        a = clip(maybe + 1)
        @block

    if $bool and $bool:
        raise ValueError($str)

    typed_N = [1, $small]
    hide(typed_N).append($scalar)
    same(typed_N)[0] = $scalar
    log.append(str([typed_N, typed_N[-1], typed_N[0]]))

    typed_N = {1, $small}
    hide(typed_N).add($key)
    log.append(dump(typed_N) + str(len(typed_N)))

    typed_N = [[0], [$small]]
    poke(hide(typed_N), $scalar)
    log.append(str([each for each in typed_N]))

    changing_N = $int
    log.append(str(changing_N + 1))
    changing_N = $str
    log.append(changing_N + 'x')
    del changing_N

    match hide($any):
        case $pattern:
            @block
        case $pattern if $bool:
            log.append('guarded')
        case ($pattern) as whole_N:
            v = whole_N
        case _:
            log.append('other')

    match $any:
        case [first_N, *rest_N] if rest_N:
            v, u = first_N, rest_N
        case {1: value_N, **rest_N}:
            v, u = value_N, rest_N
        case bool(value_N) | str(value_N):
            v = value_N
        case int(value_N):
            a = clip(value_N)

    match $small, $bool:
        case 0, _:
            @block
        case (1 | 2) as j, True:
            a = j
        case i, flag:
            b = i

    match $list[:4]:
        case []:
            a = 0
        case [a]:
            @block
        case [i, *ys, j]:
            b = i""")

# These often fail, and only the values can tell.
BRANCHES["risky"] = choices("""
    hide($any) + hide($any) ; hide($any) - $number ; hide($scalar) < hide($any) ; len(hide($any))
    hide($any)[0] ; -hide($any) ; hide($any).count(1) ; hide($any) * 2 ; int(hide($any))
    {hide($scalar): 1} ; {hide(xs): 1} ; bag[$scalar] ; hide(maybe) + 1
    $small in hide($any) ; hide($any)[1:]""")

THEME = Theme(HELPERS, VARIABLES, LEAVES, BRANCHES, STATEMENTS)
