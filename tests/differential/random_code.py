"""Random functions of the rules language, which may fail when they run.

A function mixes the basic templates with those of one or two themes. It sets just the variables
that it uses, and shows them all at the end. In a statement's template, the suffix _N makes a name
unique, and these stand for more statements:

    @block   any
    @loop    the body of a loop, which may have `break` or `continue`
    @inner   the body of a nested function, which declares what it assigns to be nonlocal
"""

import ast
import functools
import itertools
import re
import textwrap

from grammar import expand
from themes import (
    aliasing,
    basics,
    classes,
    containers,
    floats,
    functions,
    iterators,
    mixed,
    numbers,
    regex,
    text,
)

THEMES = {
    module.__name__.removeprefix("themes."): module.THEME
    for module in (
        basics,
        aliasing,
        containers,
        mixed,
        text,
        floats,
        numbers,
        functions,
        iterators,
        classes,
        regex,
    )
}
VARIABLES = {name: value for theme in THEMES.values() for name, value in theme.variables.items()}
# The kinds of expression whose text does not show the order of a set.
SHOWN = ("int", "bool", "str", "list")


def names_in(source, use=ast.expr_context):
    """With ast.Store, gives only the names that are assigned."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, use):
            names.add(node.id)
        elif isinstance(node, (ast.MatchAs, ast.MatchStar)):
            names.add(node.name)
    return names


def top_level_statements():
    """Maps each helper's name to its source and the names that it uses, with imports first."""
    imports, others = {}, {}
    for theme in THEMES.values():
        for node in ast.parse(theme.helpers).body:
            source = ast.unparse(node) + "\n"
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                imports[node.names[0].name] = source, set()
            else:
                name = node.targets[0].id if isinstance(node, ast.Assign) else node.name
                assert name not in others, f"two themes define {name}"
                others[name] = "\n" + source, names_in(source)
    return imports | others


HELPERS = top_level_statements()


def with_helpers(source):
    """Puts before `source` the imports and definitions that it needs."""
    needed, waiting = set(), set(re.findall(r"(?<![.\w])\w+", source))
    while waiting := (waiting & HELPERS.keys()) - needed:
        needed |= waiting
        waiting = set().union(*(HELPERS[name][1] for name in waiting))
    return "".join(code for name, (code, _) in HELPERS.items() if name in needed) + "\n" + source


@functools.cache
def templates(part, chosen):
    """Merges the themes' leaves or branches. A chosen one adds about half to each basic kind."""
    basic = getattr(basics.THEME, part)
    merged = {}
    for name, theme in THEMES.items():
        for kind, more in getattr(theme, part).items():
            if kind not in merged:
                merged[kind] = more
            elif name in chosen:
                merged[kind] = merged[kind] + more * max(1, len(basic[kind]) // len(more) // 2)
    return merged


class Writer:
    def __init__(self, rng, chosen):
        self.rng, self.chosen, self.serials = rng, chosen, itertools.count()

    def fill(self, template, depth=2):
        leaves, branches = templates("leaves", self.chosen), templates("branches", self.chosen)
        return expand(self.rng, leaves, branches, template, depth)

    def statement(self, depth, in_loop):
        def nested(match):
            indent, kind = match.groups()
            code = self.block(depth - 1, kind == "loop" or (kind == "block" and in_loop), most=2)
            if kind == "inner" and (shared := names_in(code, ast.Store) & VARIABLES.keys()):
                code = f"nonlocal {', '.join(sorted(shared))}\n{code}"
            return textwrap.indent(code, indent)

        roll = self.rng.random()
        if roll < 0.1 and in_loop:
            options = ["if $bool:\n    break", "if $bool:\n    continue"]
        elif roll < 0.25 and depth > 0:
            options = basics.CONTROL
        else:
            options = THEMES[self.rng.choice(self.chosen * 4 + ("basics",))].statements
            options = options if depth > 0 else [each for each in options if "\n" not in each]
        template = re.sub(r"_N\b", str(next(self.serials)), self.rng.choice(options))
        code = self.fill(template, self.rng.choice([0, 1, 1, 2]))
        return re.sub(r"(?m)^( *)@(block|loop|inner)$", nested, code)

    def block(self, depth, in_loop, most):
        return "\n".join(self.statement(depth, in_loop) for _ in range(self.rng.randint(1, most)))

    def expression(self):
        branches = THEMES[self.rng.choice(self.chosen)].branches
        template = self.rng.choice([each for kind in SHOWN for each in branches.get(kind, ())])
        return self.fill(template, self.rng.randint(0, 3))

    def body(self):
        code = self.block(2, False, most=6) + "\n" if self.rng.random() < 0.75 else ""
        shown = [self.expression() for _ in range(self.rng.randint(1, 2) if code else 3)]
        used = names_in(code + ", ".join(shown))
        starts, ends = [], []
        for name, (start, end) in reversed(VARIABLES.items()):
            if name in used:
                starts.insert(0, f"{name} = {self.fill(start, 0)}\n")
                ends.insert(0, end)
                used.update(re.findall(r"(?<!')\b\w+", starts[0]))
        return f"{''.join(starts)}{code}return str(({', '.join(shown + ends)},))\n"


def function(rng, name, theme, other_themes):
    """Returns the source of a function with no arguments that returns one line of text."""
    chosen = (theme, rng.choice(other_themes)) if rng.random() < 0.4 else (theme,)
    while True:
        try:
            source = f"def {name}():\n" + textwrap.indent(Writer(rng, chosen).body(), "    ")
            compile(source, name, "exec")
        except SyntaxError:  # Python allows `:=` only in some parts of a comprehension.
            continue
        return source
