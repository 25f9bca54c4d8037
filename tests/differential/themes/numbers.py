"""Fractions and complex numbers."""

from grammar import Theme, choices

HELPERS = """
import math
from fractions import Fraction
"""

VARIABLES = {"share": ("Fraction(2, 3)", "str(share)"), "spot": ("1 + 2j", "str(spot)")}

LEAVES = {
    "fraction": choices("""
        share ; share ; Fraction(1, 2) ; Fraction(-7, 3) ; Fraction(2) ; Fraction() ; Fraction(0.1)
        Fraction('-2.5') ; Fraction(2**70 + 1, 6)"""),
    "complex": choices("spot ; spot ; 1j ; (-1j) ; 0j ; (2 - 1j) ; complex(3) ; (0.5 + 1.5j)"),
    "sign": choices("+ ; - ; *"),
    "whole": choices("int ; round ; math.floor ; math.ceil ; math.trunc"),
}

BRANCHES = {
    "rational": choices("$fraction ; $fraction ; clip($int) ; $small ; flag"),
    "addend": choices("$complex ; $complex ; $small ; flag ; 0.5 ; share"),
    "fraction": choices("""
        ($fraction $sign $rational) ; ($rational $sign $fraction) ; ($fraction / ($rational or 3))
        ($rational / $fraction) ; ($fraction % ($rational or 2)) ; (-$fraction) ; abs($fraction)
        Fraction($int, $small + 1) ; Fraction($rational, $rational or 5) ; Fraction(str($fraction))
        ((share or Fraction(3)) ** ($small - 2)) ; $fraction.limit_denominator($small + 1)
        round($fraction, $small - 1) ; max($fraction, $fraction) ; sum([$fraction, $rational])
        hide($fraction) ; Fraction(float(share) * $small)"""),
    "complex": choices("""
        ($complex $sign $addend) ; ($addend $sign $complex) ; ($complex / ($addend or 2))
        ((spot or 1j) ** ($small - 2)) ; (1j ** $small) ; complex($addend, $addend) ; hide($complex)
        (-$complex) ; $complex.conjugate() ; sum([$complex, $addend])"""),
    "int": choices("""
        $whole($fraction) ; $fraction.numerator ; ($rational).denominator ; int($complex.real)
        ($rational // ($fraction or 2)) ; len({$rational, $rational, $addend, $addend, 0.5, 2})
        {2: 5, 0.5: 6, 1j: 7}.get($rational, 0) ; {0: 5, 3: 6, -1j: 7}.get($complex, 0)"""),
    "bool": choices("""
        $fraction $order $rational ; 0.5 $order $fraction ; $complex == $addend ; bool($fraction)
        bool($complex) ; $fraction in $set ; $complex in $set ; $fraction in $list
        $fraction in range(3) ; $addend in {$complex, $complex}"""),
    "str": choices("""
        str($fraction) ; repr($fraction) ; str($complex) ; str($complex) ; f'{share}|{spot}'
        str(sorted([$rational, $rational, 0.5])) ; str($fraction $sign 0.5) ; str(abs($complex))
        str($complex.imag) ; str(divmod($fraction, $rational or 2))"""),
}

STATEMENTS = choices("""
    share = ($fraction % 9).limit_denominator(50) ; share += $small ; share /= $small + 1
    spot += $small ; spot *= 1j ; spot -= 1j ; log.append(str($fraction))
    log.append(str($complex))""")

THEME = Theme(HELPERS, VARIABLES, LEAVES, BRANCHES, STATEMENTS)
