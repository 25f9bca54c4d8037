"""Expands templates at random. In a template, $kind stands for any template of that kind."""

import re
import textwrap
from dataclasses import dataclass, field


@dataclass
class Theme:
    """The templates for one group of Python's features."""

    # Top-level statements. A file gets those whose names it uses.
    helpers: str = ""
    # For each local variable: its first value, and an expression that shows it at the end.
    variables: dict[str, tuple[str, str]] = field(default_factory=dict)
    leaves: dict[str, list[str]] = field(default_factory=dict)
    branches: dict[str, list[str]] = field(default_factory=dict)
    statements: list[str] = field(default_factory=list)


def expand(rng, leaves, branches, template, depth):
    """Uses only `leaves` below `depth` levels, wherever a kind has any."""

    def choose(match):
        kind = match[1]
        is_leaf = kind in leaves and (depth <= 0 or kind not in branches or rng.random() < 0.15)
        chosen = rng.choice((leaves if is_leaf else branches)[kind])
        return expand(rng, leaves, branches, chosen, depth - 1)

    return re.sub(r"\$([a-z]+)", choose, template)


def choices(text):
    """Splits templates that are written with ' ; ' or a line break between them."""
    return [each.strip() for each in re.split(r" ; |\n", text) if each.strip()]


def paragraphs(text):
    """Splits templates of several lines that are written with an empty line between them."""
    return textwrap.dedent(text).strip().split("\n\n")
