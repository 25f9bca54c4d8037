"""Random functions of the rules language, which are well typed but may fail when they run."""

import textwrap

from grammar import choices, expand

HELPERS = """
TABLE = [[3, 1, 4], [], [2**64, -7]]

def clip(n):
    return n if abs(n) < 2**200 else n % 1000

def same(x):
    return x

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
    "set": choices("used ; {1, 2} ; {62} ; {0, 63} ; {-1, 5} ; set()"),
    "pair": choices("(a, b) ; (1, 2) ; (j, 0)"),
    "grid": choices("TABLE ; [xs, ys]"),
    "range": choices("range(4) ; range(5, -3, -2)"),
    "ints": choices("xs ; used ; range(3)"),
    "order": choices("< ; <= ; > ; >= ; == ; !="),
    "format": choices("d ; 5 ; <5 ; ^7 ; 08b ; +d ; #x ; X ; #o ; , ; _b ; *>+9 ; 010,d ; =6"),
    "plain": choices("a ; b ; i ; -i ; a * b ; len(xs)"),
}

BRANCHES = {
    "int": choices("""
        $int + $int ; $int - $int ; $int * $int ; $int // $int ; $int % $int ; -$int ; ~$int
        ($int + $int) ; ($int - $int) ; $int & $int ; $int | $int ; ($int) ^ $int ; +($bool)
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
    "small": choices("(($int) % 5)"),
    "index": choices("($int) % 4 - 2"),
    "step": choices("(($int) % 5 - 2 or 3)"),
    "bool": choices("""
        $int $order $int ; $int $order $int $order $int ; not $bool ; $bool and $bool
        $bool or $bool ; ($bool or $bool) ; ($bool) ^ ($bool) ; ($bool) & ($bool) ; not $list
        $list $order $list ; $str $order $str ; $pair $order $pair ; $set $order $set
        $grid $order $grid ; $range == $range ; $int in $ints ; $int not in $ints ; $str in $str
        $list in $grid ; $pair in [$pair, $pair] ; any($ints) ; all($ints) ; bool($int)
        any($bool for j in $ints) ; all($bool for i in $ints) ; bool($set) ; bool($range)
        bool($list and $int or $str) ; is_prime($int) ; first_above($list, $int) is None"""),
    "str": choices("""
        ($str + $str) ; ($str * $small) ; ($str + 'z')[$index] ; $str[$index:] ; $str[::$step]
        str($int) ; str($bool) ; str($list) ; str($pair) ; str($range) ; bin($int) ; same($str)
        chr(97 + $small) ; $str.join(str(i) for i in $ints) ; ''.join(sorted($str))
        ''.join(reversed($str)) ; ''.join(c * $small for c in $str) ; max($str, $str)
        f'{$plain:$format}' ; f'{{{$plain}|{word:>{i % 9}}|{flag}|{word!r}|{xs}}}'
        (same($str) or $str) ; ($str if $bool else $str)"""),
    "list": choices("""
        [$int] ; [$int, $int, $int] ; [*$ints, $int] ; ($list + $list) ; ($list * $small)
        ($small * $list) ; list($ints) ; sorted($ints) ; sorted($ints, reverse=$bool)
        $list[$index:] ; $list[:$int] ; $list[$int:$int:$step] ; $list[::$step] ; same($list)
        [$int for i in $ints] ; [$int for i in $ints if $bool] ; put($list, $index, $int)
        [$int + k for i in $range for k in $ints] ; [$int for i, j in $pairs] ; $grid[$index]
        digits(abs($int) % 10**9) ; digits(($int) % 999, 2 + $small) ; divisors(($int) % 500)
        ($list or $list) ; ($list if $bool else []) ; max($grid) ; sum($grid, [])"""),
    "set": choices("""
        {$int} ; {$int, $small, $small} ; set($ints) ; {$int for i in $ints} ; ($set | $set)
        ($set & $set) ; ($set - $set) ; ($set ^ $set) ; same($set) ; ($set or $set)"""),
    "pair": choices("""
        ($int, $int) ; divmod($int, $int) ; max($pair, $pair) ; $pair[::-1] ; same($pair)
        min($pairs, default=$pair) ; tuple([$int, $int]) ; (($int,) + ($int,))
        (*$pair[1:], $int) ; (*($int,), $int)"""),
    "grid": choices("""
        [$list, $list] ; [$list for i in $range] ; sorted($grid) ; ($grid + $grid) ; $grid[1:]
        [list(t) for t in combinations($list[:5], $small)] ; [list(t) for t in zip(*$grid)]
        [list(t) for t in permutations($list[:4], $small)] ; [list(t) for t in $pairs]
        [list(t) for t in product($list[:2], repeat=$small)]"""),
    "range": choices("""
        range($small) ; range($index, $small) ; range($index, $small - 2, $step)
        range(a, a + $small) ; range(b + 7, b, $step) ; same($range)"""),
    "ints": choices("""
        $list ; $list ; $set ; $range ; $pair ; ($int for i in $ints) ; reversed($list)
        reversed($range) ; either_side($ints) ; countdown($small + 3) ; tuple($ints)
        (j for j in $ints if $bool) ; $range[::$step]"""),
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


def block(rng, depth, in_loop):
    def fill(template):
        return expand(rng, LEAVES, BRANCHES, template, 2)

    def body(is_loop):
        return textwrap.indent(block(rng, depth - 1, is_loop), "    ")

    lines = []
    for _ in range(rng.randint(1, 3)):
        kind = rng.randrange(9) if depth > 0 else None
        if kind == 0:
            for head in ["if $bool:", "elif $list:", "else:"][: rng.randint(1, 3)]:
                lines += [fill(head), body(in_loop)]
        elif kind == 1:
            heads = ["for i in $range:", "for j in list($ints)[:4]:", "for c in word:"]
            heads += ["for i, j in zip(range(3), either_side(used)):", "for i in countdown(5):"]
            lines += [fill(rng.choice(heads)), body(True)]
            lines += ["else:", body(in_loop)] * rng.randrange(2)
        elif kind == 2:
            lines += [fill("while fuel > 0 and ($bool):"), "    fuel -= 1", body(True)]
        elif kind == 3 and in_loop:
            lines += [fill("if $bool:"), "    " + rng.choice(["break", "continue"])]
        else:
            lines.append(fill(rng.choice(STATEMENTS)))
    return "\n".join(lines)


def function(rng, name):
    """Returns the source of a function with no arguments that returns one line of text."""
    numbers = [n for n in LEAVES["int"] if not n.isalpha()]
    lines = [f"{variable} = {rng.choice(numbers)}" for variable in "abij"]
    lines += ["xs, ys, used = [4, a, 2], [b, 7], {1, 3, b}"]
    lines += ["flag, word, c, fuel = True, 'abc', 'b', 6"]
    if rng.random() < 0.4:
        lines += [block(rng, 2, False), "return str((a, b, i, j, xs, ys, list(used), flag, word))"]
    else:
        shown = rng.choice(["$int", "$int", "$bool", "[$str]", "$list", "list($set)", "$grid"])
        lines.append(expand(rng, LEAVES, BRANCHES, f"return str({shown})", rng.randint(1, 4)))
    return f"def {name}():\n" + textwrap.indent("\n".join(lines), "    ") + "\n"
