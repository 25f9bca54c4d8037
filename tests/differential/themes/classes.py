"""Named tuples, dataclasses, enums and plain classes."""

from grammar import Theme, choices, paragraphs

HELPERS = """
import copy
import operator
from collections import namedtuple
from dataclasses import asdict
from dataclasses import astuple
from dataclasses import dataclass
from dataclasses import field
from dataclasses import replace
from enum import Enum
from enum import IntEnum
from enum import auto
from typing import NamedTuple

Span = namedtuple("Span", "low high", defaults=[9])

class Point(NamedTuple):
    x: int
    y: int = 0

    def shifted(self, by=1):
        return Point(self.x + by, self.y - by)

    @property
    def norm(self):
        return abs(self.x) + abs(self.y)

class Suit(Enum):
    CLUBS = auto()
    HEARTS = auto()
    SPADES = auto()

    @property
    def following(self):
        return Suit(self.value % 3 + 1)

    def is_red(self):
        return self is Suit.HEARTS

class Rank(IntEnum):
    LOW = 0
    MIDDLE = 1
    HIGH = 5

@dataclass(frozen=True, order=True)
class Card:
    rank: int
    name: str = "x"

    @classmethod
    def parse(cls, text):
        return cls(len(text), text[:2])

    @staticmethod
    def worth(n):
        return n % 10

@dataclass
class Hand:
    size: int = 0
    cards: list = field(default_factory=list)

    def __post_init__(self):
        self.size += len(self.cards)

    def draw(self, card):
        self.cards.append(card)
        self.size += 1
        return self

class Vector:
    ZERO = 0

    def __init__(self, x, y):
        self.x, self.y = clip(x), clip(y)

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, by):
        return Vector(self.x * by, self.y * by)

    def __rmul__(self, by):
        return self * by

    def __neg__(self):
        return self * -1

    def __eq__(self, other):
        return (self.x, self.y) == (other.x, other.y)

    def __lt__(self, other):
        return self.x < other.x

    def __bool__(self):
        return self.x != self.ZERO

    def __repr__(self):
        return f"<{self.x} {self.y}>"

class Pile:
    def __init__(self, items):
        self.items = items

    def __len__(self):
        return len(self.items)

    def __getitem__(self, i):
        return self.items[i]

    def __setitem__(self, i, x):
        self.items[i] = x

    def __contains__(self, x):
        return -x in self.items

    def __iter__(self):
        yield from self.items[::-1]

    def __call__(self, x):
        return x + len(self)

    def __str__(self):
        return f"pile of {self.items}"

    def push(self, x):
        grow(self.items, x)

class DoublePile(Pile):
    def push(self, x):
        super().push(2 * x)
"""

VARIABLES = {
    "point": ("Point(a, 2)", "point"),
    "suit": ("Suit.CLUBS", "suit"),
    "card": ("Card(b)", "card"),
    "hand": ("Hand(1, ys)", "hand"),
    "spare": ("$starthand", "spare"),
    "vector": ("Vector(1, b)", "vector"),
    "pile": ("Pile(xs)", "str(pile)"),
}

LEAVES = {
    "starthand": choices("hand ; Hand() ; copy.copy(hand)"),
    "point": choices("point ; Point(1) ; Point(y=a, x=0)"),
    "suit": choices("suit ; Suit.HEARTS ; Suit.SPADES"),
    "rank": choices("Rank.LOW ; Rank.MIDDLE ; Rank.HIGH"),
    "card": choices("card ; Card(1, 'y')"),
    "hand": choices("hand ; spare"),
    "vector": choices("vector ; Vector(0, 1)"),
    "pile": choices("pile ; Pile(ys)"),
}

BRANCHES = {
    "point": choices("""
        Point($int, $int) ; Point(*$pair) ; $point.shifted() ; $point.shifted(by=$int)
        $point._replace(y=$int) ; Point._make($pair) ; max($point, $point) ; hide($point)"""),
    "suit": choices("""
        Suit($small % 3 + 1) ; Suit[$suit.name] ; $suit.following ; list(Suit)[$index]
        hide($suit)"""),
    "rank": choices("Rank($small % 2) ; max($rank, $rank) ; sorted(Rank)[$slot] ; hide($rank)"),
    "card": choices("""
        Card($int, $str) ; Card(name=$str, rank=$small) ; Card.parse($str) ; min($card, $card)
        replace($card, rank=$int) ; hide($card)"""),
    "hand": choices("""
        $hand ; Hand($small, $alist) ; Hand() ; copy.copy($hand) ; copy.deepcopy($hand)
        replace($hand, size=$small) ; hide($hand) ; $hand"""),
    "vector": choices("""
        Vector($int, $int) ; ($vector + $vector) ; ($vector * $small) ; ($small * $vector)
        (-$vector) ; sum([$vector], $vector) ; max($vector, $vector) ; ($vector or $vector)"""),
    "pile": choices("Pile($alist) ; DoublePile($alist) ; hide($pile) ; $pile"),
    "int": choices("""
        $point.x ; $point[$slot] ; $point.norm ; Span($int).high ; $suit.value ; ($rank + $int)
        $rank.value ; [1, 2, 3, 4, 5, 6][$rank] ; $card.rank ; Card.worth($int) ; $hand.size
        $vector.y ; len($pile) ; $pile($int) ; $pile[$slot] ; len({$card, $card}) ; len(Suit)
        {$point: 1}.get($pair, 0) ; {Suit.CLUBS: 3}.get($suit, 4) ; getattr($point, 'xy'[$slot])
        operator.attrgetter('rank')($card)"""),
    "bool": choices("""
        $point $order $pair ; $suit is $suit ; $suit != $suit ; $suit.is_red() ; $rank $order $int
        $card $order $card ; $hand == $hand ; $hand is $hand ; $vector != $vector ; not $vector
        $vector > $vector ; $int in $pile ; bool($pile) ; isinstance($pile, DoublePile)
        isinstance($point, tuple) ; $suit in (Suit.CLUBS, Suit.SPADES) ; $rank in $set
        bool($rank) ; $vector in [$vector] ; hasattr(hide($card), 'size')"""),
    "str": choices("""
        str($point) ; str(Span(*$pair)) ; str($point._asdict()) ; str(Span._fields) ; str($suit)
        repr($suit) ; $suit.name ; str($rank) ; str([$rank]) ; f'{suit}{card}{vector}{pile}'
        str($card) ; str(astuple($card)) ; str(asdict($hand)) ; str($pile) ; dump({$suit, $suit})
        str(sorted([$card, $card, $card])) ; str(sorted([$vector, $vector]))"""),
    "list": choices("$hand.cards ; list($pile) ; list($point) ; [each.value for each in Rank]"),
    "pair": choices("$point ; Span($int, $int)"),
    "ints": choices("$point ; iter($pile)"),
}

STATEMENTS = choices("""
    point = Point(clip($int), point.x) ; i, j = point ; suit = $suit ; card = $card ; hand = $hand
    spare = $hand ; $hand.draw($small) ; hand.size += $small ; $hand.cards = $alist
    spare.cards += [$small] ; xs = $hand.cards ; hand.size, spare.size = spare.size, a
    vector += $vector ; vector.x -= $small ; vector = $vector ; pile = $pile ; $pile.push($small)
    pile[$slot] = $small ; pile[0] += 1 ; pile.items = $alist ; log.append(str($hand))
    push_N = $pile.push; push_N($small)""") + paragraphs("""
    match [$point, $card, $suit, $rank][$small % 4]:
        case Point(0, y_N) | Point(x=y_N, y=0):
            a = clip(y_N)
        case Card(rank=1):
            @block
        case Card(_, name_N):
            word = name_N[:5]
        case Suit.HEARTS | Rank.LOW:
            log.append('constant')
        case (_, _):
            log.append('pair')

    for suit in Suit:
        @loop""")

THEME = Theme(HELPERS, VARIABLES, LEAVES, BRANCHES, STATEMENTS)
