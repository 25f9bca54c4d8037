"""Expands templates at random. In a template, $kind stands for any template of that kind."""

import re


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
