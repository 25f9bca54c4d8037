"""Integers, and lists, sets, pairs and strings of one type: what the typed path handles.

Its kinds are those that every theme builds on. `hide` gives its argument a dynamic type, and `dump`
writes any value without showing the order of a set. A $list or a $set may be a top-level value, so
it is copied before it is kept.
"""

from grammar import Theme, choices, paragraphs

HELPERS = """
TABLE = [[3, 1, 4], [], [2**64, -7]]
PRIMES = {2, 3, 5, 7}

def clip(n):
    return n if abs(n) < 2**200 else n % 1000

def same(x):
    return x

def hide(x):
    return [x, None, ""][0]

def dump(x, depth=4):
    if depth == 0:
        return "..."
    if isinstance(x, (set, frozenset)):
        return "f" * isinstance(x, frozenset) + str(sorted([dump(y, depth - 1) for y in x]))
    if isinstance(x, dict):
        return "{" + " ".join([dump(y, depth - 1) for y in x.items()]) + "}"
    if isinstance(x, (list, tuple)):
        return "(["[isinstance(x, list)] + " ".join([dump(y, depth - 1) for y in x]) + ")"
    return repr(x)

def scaled(x, by=2, plus=0):
    return x * by + plus

def first_above(items, least):
    for item in items:
        if item > least:
            return item

def either_side(items):
    for item in items:
        if item % 3 == 0:
            continue
        yield item - 1
        if item == 5:
            return
        yield item + 1

def countdown(n):
    if n > 0:
        yield n
        for m in countdown(n - 2):
            yield -m

def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

def grow(items, x):
    if len(items) < 9:
        items.append(x)
"""

# Every variable has a value throughout, and a comprehension's hides the function's.
VARIABLES = {name: ("$literal", name) for name in "abij"} | {
    "xs": ("[4, a, 2]", "xs"),
    "ys": ("[b, 7]", "ys"),
    "used": ("{1, 3, $member}", "sorted(used)"),
    "flag": ("True", "flag"),
    "word": ("'abc'", "word"),
    "c": ("'b'", "c"),
    "fuel": ("6", "fuel"),
    "log": ("[]", "log"),
}

LEAVES = {
    "int": choices("""
        a ; b ; i ; j ; a ; i ; 0 ; 1 ; 2 ; 3 ; 5 ; 12 ; 62 ; 63 ; 64 ; (-1) ; (-4) ; 0xff ; 1_000
        4611686018427387903 ; 4611686018427387904 ; (-4611686018427387904) ; 2147483648
        9223372036854775807 ; (-9223372036854775808) ; 18446744073709551616 ; (10**30 + 57)"""),
    "small": choices("0 ; 1 ; 2 ; 3 ; 4"),
    "index": choices("0 ; -1 ; 0 ; 1 ; -2"),
    "step": choices("1 ; 2 ; 3 ; -1 ; -2"),
    "bool": choices("True ; False ; flag"),
    "str": choices("word ; c ; 'ab' ; '' ; 'a' ; '-12' ; 'né♟' ; '101'"),
    "list": choices("xs ; ys ; [1, 2, 3] ; [70, 0, -1, 0] ; TABLE[0] ; TABLE[2]"),
    "set": choices("used ; {1, 2} ; {62} ; {0, 63} ; {-1, 5} ; set() ; PRIMES ; used"),
    "pair": choices("(a, b) ; (1, 2) ; (j, 0)"),
    "grid": choices("TABLE ; [xs, ys]"),
    "range": choices("range(4) ; range(5, -3, -2)"),
    "ints": choices("xs ; sorted(used) ; range(3)"),
    "order": choices("< ; <= ; > ; >= ; == ; !="),
    "format": choices("d ; 5 ; <5 ; ^7 ; 08b ; +d ; #x ; X ; #o ; , ; _b ; *>+9 ; 010,d ; =6"),
    # Can neither fail nor change anything, so it may be worked out in any order.
    "plain": choices("a ; b ; i ; -i ; a * b ; len(xs)"),
}
LEAVES["literal"] = [n for n in LEAVES["int"] if not n.isalpha()] + LEAVES["small"] * 3
LEAVES["member"] = choices("b ; 0 ; 5 ; 61")

BRANCHES = {
    "int": choices("""
        $int + $int ; $int - $int ; $int * $int ; $int // $int ; $int % $int ; -$int ; ~$int
        ($int + $int) ; ($int - $int) ; $int & $int ; $int | $int ; +($bool)
        ($bits ^ $bits) ; hide($int) ; min($set, default=0) ; max($set | {0})
        ($int << ($int) % 70) ; ($int >> ($int) % 70) ; ($int ** $small) ; (($bool) + ($bool))
        ($int if $bool else $int) ; (same($int) or $int) ; (same($int) and $int)
        abs($int) ; int($bool)
        min($int, $int) ; max($int, $int, $int) ; min($ints) ; max($ints, default=$int)
        min($ints, default=$int) ; sum($ints) ; sum($ints, $int) ; max(0, a, *$list) ; same($int)
        len($list) ; len($set) ; len($str) ; len($range) ; len($grid) ; $pair[$index]
        $list[$index] ; $range[$index] ; $list.count($int) ; ($list + [a]).index(a)
        $str.count($str) ; ($str + word).index(word) ; ord(($str + 'x')[0]) ; int(str($int))
        int(bin($int), 2) ; int($str) ; gcd($int, $int) ; lcm($int, $int) ; gcd(*$list)
        isqrt(abs($int)) ; comb(abs($int), $small) ; factorial(($int) % 30) ; pow($int, $small)
        pow($int, abs($int), $int) ; pow($int, -1, 101) ; ($int).bit_length() ; ($int).bit_count()
        scaled($int) ; scaled($int, plus=$int) ; scaled(*$pair) ; fibonacci($small)
        bin($int).count("1") ; sum($set) ; sum($set, $int) ; $str.count("1")
        (first_above($list, $int) or 0) ; sum($bool for i in $ints)"""),
    "bits": choices("a ; b ; 0xff ; same($int) ; abs($int)"),
    "small": choices("(($int) % 5)"),
    "index": choices("($int) % 4 - 2"),
    "step": choices("(($int) % 5 - 2 or 3)"),
    "bool": choices("""
        $int $order $int ; $int $order $int $order $int ; not $bool ; $bool and $bool
        ($bool) $order ($bool) ; (a < b) $order False ; True $order (i < j)
        $bool or $bool ; ($bool or $bool) ; ($bool) ^ ($bool) ; ($bool) & ($bool) ; not $list
        $list $order $list ; $str $order $str ; $pair $order $pair ; $set $order $set
        $grid $order $grid ; $range == $range ; $int in $ints ; $int not in $ints ; $str in $str
        $list in $grid ; $pair in [$pair, $pair] ; any($ints) ; all($ints) ; bool($int)
        any($bool for j in $ints) ; all($bool for i in $ints) ; bool($set) ; bool($range)
        bool($list and $int or $str) ; is_prime($int) ; first_above($list, $int) is None
        $int in $set ; $int not in $set ; any($set) ; all($plain for i in $set) ; hide($bool)"""),
    "str": choices("""
        ($str + $str) ; ($str * $small) ; ($str + 'z')[$index] ; $str[$index:] ; $str[::$step]
        str($int) ; str($bool) ; str($list) ; str($pair) ; str($range) ; bin($int) ; same($str)
        chr(97 + $small) ; $str.join(str(i) for i in $ints) ; ''.join(sorted($str))
        ''.join(reversed($str)) ; ''.join(c * $small for c in $str) ; max($str, $str)
        f'{$plain:$format}' ; f'{{{$plain}|{word:>{i % 9}}|{flag}|{word!r}|{xs}}}'
        (same($str) or $str) ; ($str if $bool else $str) ; hide($str)"""),
    "list": choices("""
        [$int] ; [$int, $int, $int] ; [*$ints, $int] ; ($list + $list) ; ($list * $small)
        ($small * $list) ; list($ints) ; sorted($ints) ; sorted($ints, reverse=$bool)
        $list[$index:] ; $list[:$int] ; $list[$int:$int:$step] ; $list[::$step] ; same($list)
        [$int for i in $ints] ; [$int for i in $ints if $bool] ; put($list, $index, $int)
        [$int + k for i in $range for k in $ints] ; [$int for i, j in $pairs] ; $grid[$index]
        digits(abs($int) % 10**9) ; digits(($int) % 999, 2 + $small) ; divisors(($int) % 500)
        ($list or $list) ; ($list if $bool else []) ; max($grid) ; sum($grid, [])
        hide($list)"""),
    "set": choices("""
        {$int} ; {$int, $small, $small} ; set($ints) ; {$int for i in $ints} ; ($set | $set)
        ($set & $set) ; ($set - $set) ; ($set ^ $set) ; same($set) ; ($set or $set)
        {$plain for i in $set} ; hide($set)"""),
    "pair": choices("""
        ($int, $int) ; divmod($int, $int) ; max($pair, $pair) ; $pair[::-1] ; same($pair)
        min($pairs, default=$pair) ; tuple([$int, $int]) ; (($int,) + ($int,))
        (*$pair[1:], $int) ; (*($int,), $int) ; hide($pair)"""),
    "grid": choices("""
        [$list, $list] ; [$list for i in $range] ; sorted($grid) ; ($grid + $grid) ; $grid[1:]
        [list(t) for t in combinations($list[:5], $small)] ; [list(t) for t in zip(*$grid)]
        [list(t) for t in permutations($list[:4], $small)] ; [list(t) for t in $pairs]
        [list(t) for t in product($list[:2], repeat=$small)]"""),
    "range": choices("""
        range($small) ; range($index, $small) ; range($index, $small - 2, $step)
        range(a, a + $small) ; range(b + 7, b, $step) ; same($range) ; hide($range)"""),
    "ints": choices("""
        $list ; $list ; sorted($set) ; $range ; $pair ; ($int for i in $ints) ; reversed($list)
        reversed($range) ; either_side($ints) ; countdown($small + 3) ; tuple($ints)
        (j for j in $ints if $bool) ; $range[::$step]"""),
    "head": choices("""
        i in $range ; j in list($ints)[:4] ; c in word[:4] ; i in countdown(5)
        i, j in zip(range(3), either_side(sorted(used)))"""),
    "pairs": choices("""
        zip($ints, $ints) ; enumerate($ints) ; enumerate($ints, $int) ; product($range, $ints)
        combinations($list[:5], 2) ; permutations($range, 2) ; [$pair, $pair]
        sorted(zip($ints, $ints))"""),
}

STATEMENTS = choices("""
    a = clip($int) ; b = clip($int) ; a += $small ; b -= clip($int) ; a //= $step ; b ^= a
    a, b = b, a ; a, j = clip($int), a ; i, j = divmod(a, 7) ; a = b = clip($int) ; flag = $bool
    xs = $list[:6] ; ys = xs ; xs, ys = ys, xs ; grow(ys, clip($int)) ; xs[$index] = clip($int)
    ys[0] += 1 ; xs[0], xs[-1] = xs[-1], xs[0] ; a = xs.pop() ; b = ys.pop($index)
    ys += $list[:9 - min(9, len(ys))] ; j, *ys = $list[:5] + [0] ; used |= {$small} ; used -= $set
    j, *xs = i, a, b ; *ys, i = divmod(a, 3)
    word = $str[:6] ; word += c ; (i, j), c = divmod(b, 9), 'q' ; total: int = clip($int)""")

CONTROL = paragraphs("""
    if $bool:
        @block

    if $bool:
        @block
    elif $list:
        @block
    else:
        @block

    for $head:
        @loop

    for $head:
        @loop
    else:
        @block

    while fuel > 0 and ($bool):
        fuel -= 1
        @loop""")

THEME = Theme(HELPERS, VARIABLES, LEAVES, BRANCHES, STATEMENTS)
