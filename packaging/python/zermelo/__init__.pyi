"""The names that Zermelo gives a rules file, for editors and type checkers.

Zermelo supplies them itself, imported or not. Python cannot run this module.
"""

# There is no __init__.py, as it would hide the zermelo.v1 that callers generate from the schemas.

from collections.abc import Iterable
from itertools import combinations as combinations
from itertools import permutations as permutations
from itertools import product as product
from math import comb as comb
from math import factorial as factorial
from math import gcd as gcd
from math import isqrt as isqrt
from math import lcm as lcm
from typing import Final, TypeVar, final

_T = TypeVar("_T")

@final
class Outcome:
    """The type of WIN, LOSS, DRAW, FIRST, SECOND and UNKNOWN."""

@final
class Move:
    """What move and parts give, for moves to yield."""

@final
class Score:
    """What score gives, for result or stuck to return."""

WIN: Final[Outcome]
"""The player to move wins."""
LOSS: Final[Outcome]
"""The player to move loses."""
DRAW: Final[Outcome]
"""Neither player wins."""
FIRST: Final[Outcome]
"""Player 0 wins, whoever is to move."""
SECOND: Final[Outcome]
"""Player 1 wins, whoever is to move."""
UNKNOWN: Final[Outcome]
"""Play is not followed further, and an answer that depends on it is unknown."""

def param(default: _T, help: str = ...) -> _T:
    """Declares a parameter, which name=value sets on the command line."""

def move(
    label: object, /, *, points: int = ..., again: bool = ..., turn: int = ..., **fields: object
) -> Move:
    """A move that changes the named fields, adds points to the mover's total and passes the turn.

    again=True keeps the turn, and turn=0 or turn=1 names who moves next.
    """

def parts(label: object, /, *states: object) -> Move:
    """A move that replaces one part of a sum by these States."""

def score(first: int, second: int) -> Score:
    """Ends a game by adding to the totals of the first and the second player."""

def is_prime(n: int) -> bool:
    """Whether n is prime, by the Baillie-PSW test, which is exact below 2**64."""

def divisors(n: int) -> list[int]:
    """The divisors of n in ascending order, 1 and n among them."""

def digits(n: int, base: int = 10) -> list[int]:
    """The digits of n, the most significant first."""

def put(items: Iterable[_T], i: int, x: _T) -> list[_T]:
    """A new list of the items, with item i replaced by x."""
