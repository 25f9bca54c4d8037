"""Regular expressions, and `textwrap`."""

from grammar import Theme, choices

HELPERS = """
import re
import textwrap

def describe_match(m):
    return str(m and (m.span(), m[0], m.groups(), m.groupdict('-'), m.end(len(m.groups()))))
"""

LEAVES = {
    "piece": choices(r"""
        a ; a ; b ; b ; c ; A ; . ; \. ; \n ; [ab] ; [^a] ; [a-c1] ; [^\W1] ; []-] ; \d ; \w ; \s
        \D ; \W ; \S ; \x61 ; \142"""),
    "regex": choices(r"""
        $piece ; $piece ; $piece$repeat ; $piece$repeat ; $piece$piece ; $anchor$piece
        $piece$anchor"""),
    "anchor": choices(r"^ ; $ ; \b ; \B ; \A ; \Z"),
    "repeat": choices("* ; + ; ? ; *? ; +? ; ?? ; {2} ; {,2} ; {1,3} ; {2,} ; {1,2}?"),
    "chunk": choices(r"a ; a ; b ; ab ; aa ; ba ; bb ; abc ; A ; B ; 1 ; . ; - ; \n ; \x20 ; \t"),
    "subject": choices("'$chunk$chunk' ; '$chunk$chunk$chunk$chunk$chunk' ; '$chunk' * 3 ; word"),
    "flags": choices("0 ; 0 ; 0 ; re.I ; re.M ; re.S ; re.X ; re.IGNORECASE | re.MULTILINE"),
    "finder": choices("match ; fullmatch ; search ; search"),
    "replacement": choices(r"""
        '' ; '-' ; r'<\g<0>>' ; r'\n\\\.' ; lambda m: m[0].upper() ; describe_match"""),
}

BRANCHES = {
    "regex": choices("""
        $regex$regex ; $regex|$regex ; ($regex) ; ($regex|$regex) ; (?:$regex|$regex|)
        ($regex)$repeat ; (?:$regex|$regex)$repeat ; (?=$regex)$regex ; $regex(?!$piece$repeat)
        (?<=$piece)$regex ; $regex(?<!$piece$piece) ; (?<=($piece)|$piece)$regex"""),
    "source": choices(r"""
        r'$regex' ; r'$regex$regex' ; r'($regex)$regex\1' ; r'(?=($regex))\1$repeat'
        r'(?P<one>$regex)(?P=one)$repeat' ; r'(?i)($regex)?$regex\1'"""),
    "compiled": choices("re.compile($source, $flags)"),
    "str": choices(r"""
        describe_match(re.$finder($source, $subject, $flags)) ; re.escape($subject)
        describe_match($compiled.$finder($subject)) ; str(re.findall($source, $subject))
        describe_match($compiled.$finder($subject, $small)) ; str($compiled.findall($subject, 1, 4))
        str([describe_match(m) for m in re.finditer($source, $subject, $flags)])
        describe_match(next($compiled.finditer($subject), None)) ; str($compiled.split($subject))
        str(re.split($source, $subject, $small)) ; re.sub($source, $replacement, $subject)
        str($compiled.subn($replacement, $subject, count=$small))
        re.sub(r'($regex)(?P<two>$regex)?', r'\g<two>\1', $subject, flags=$flags)
        textwrap.dedent(textwrap.indent($subject, ' \t') + $subject)"""),
}

STATEMENTS = choices("log.append($str) ; word = $compiled.sub('b', $subject)[:9]")

THEME = Theme(HELPERS, {}, LEAVES, BRANCHES, STATEMENTS)
