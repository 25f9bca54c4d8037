"""Rules that both mypy, given the stub, and Zermelo must accept."""

from collections.abc import Iterator
from dataclasses import dataclass

from zermelo import WIN, Move, Score, digits, divisors, gcd, is_prime, move, param, put, score

size = param(12, "the first heap")


@dataclass(frozen=True)
class State:
    heaps: tuple[int, ...] = (size, 3)


def moves(s: State) -> Iterator[Move]:
    for i, heap in enumerate(s.heaps):
        for take in divisors(heap) if heap else []:
            heaps = tuple(put(s.heaps, i, heap - take))
            yield move((i, take), heaps=heaps, points=sum(digits(take)), again=is_prime(take))


def stuck(s: State) -> Score:
    return score(gcd(size, 8), 0)


def mistakes() -> None:
    """Under --strict, mypy fails if one of these goes unreported. Nothing calls this."""
    divisors("6")  # type: ignore[arg-type]
    move(n=1)  # type: ignore[call-arg]
    move("half", points=0.5)  # type: ignore[arg-type]
    score(WIN, size)  # type: ignore[arg-type]
