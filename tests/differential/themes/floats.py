"""Floats and `math`. What IEEE 754 does not define exactly is rounded, and no NaN arises."""

from grammar import Theme, choices

HELPERS = """
import math
"""

VARIABLES = {"ratio": ("0.75", "ratio"), "best": ("-math.inf", "best")}

LEAVES = {
    "float": choices("""
        ratio ; ratio ; 0.5 ; 2.5 ; (-1.5) ; 0.1 ; 3.0 ; 1e3 ; 1e-7 ; 1e16 ; 0.0 ; math.pi
        math.e"""),
    "floatformat": choices(".2f ; 8.3f ; .0f ; +.1f ; e ; .3g ; g ; 08.2f"),
    "rounding": choices("int ; round ; math.floor ; math.ceil ; math.trunc"),
}

BRANCHES = {
    "real": choices("$float ; $float ; (($int) % 1000) ; $small ; flag"),
    "float": choices("""
        ($float + $real) ; ($real - $float) ; ($float * $real) ; ($real / ($small + 1)) ; (-$float)
        (clip($int) / (clip($int) or 3)) ; ($real / $float) ; ($float // ($real or 2)) ; abs($float)
        ($float % ($real or 2)) ; float(clip($int)) ; float(str($float)) ; math.sqrt(abs($real))
        round($float, $small) ; max($float, $float) ; sum([$float, $real]) ; math.fabs($real)
        hide($float) ; round(math.log(abs($real) + 1), 6) ; round(math.log2(abs($real) + 1), 6)
        round(math.sin($real), 6) ; round(math.exp($real % 5), 6) ; round(($real % 9) ** 0.5, 6)
        round(math.hypot($small, $small), 6) ; math.copysign($real, $float) ; (2.0 ** $small)
        divmod($float, 1.5)[$slot] ; min(math.inf, $float) ; ($float if $bool else $float)"""),
    "int": choices("""
        $rounding($float) ; $rounding($float) ; $rounding($real) ; round($int, -$small)
        math.prod($list[:4]) ; math.perm($small + 2, $small) ; math.isqrt(abs($int))
        min($int, math.inf) ; math.gcd($int, $int, $int) ; {1: 5, 2.5: 6}.get($real, 0)"""),
    "bool": choices("""
        $float $order $real ; $int $order $float ; $float.is_integer() ; bool($float) ; best < $int
        math.isclose($float, $float) ; math.isinf(best) ; $float in $list ; $float in $set
        float(clip(a)) $order a ; math.isfinite($float) ; $int < float('inf')"""),
    "str": choices("""
        str($float) ; str($float) ; format($float, '$floatformat') ; ('%$floatformat' % $real)
        f'{ratio:.1%}|{ratio}|{ratio:,.2f}' ; str(sorted([$real, $real, $real]))"""),
    "list": choices("sorted($ints, key=lambda i: abs(i % 9 - $float))"),
}

STATEMENTS = choices("""
    ratio = $float % 1e6 ; ratio += $small ; ratio /= $small + 1 ; ratio *= 0.5 ; ratio //= 0.25
    best = max(best, $real) ; best = max(best, clip($int)) ; a = clip($rounding($float))
    log.append(str($float)) ; half_N = clip($int); half_N /= 2; log.append(str(half_N))""")

THEME = Theme(HELPERS, VARIABLES, LEAVES, BRANCHES, STATEMENTS)
