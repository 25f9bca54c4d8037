"""The methods of strings, `%`, `format` and `string`."""

from grammar import Theme, choices

HELPERS = """
import string
"""

LEAVES = {
    "str": choices("""
        'a,b,,c' ; '  two Words ' ; 'x.o.X' ; 'aaa' ; 'A1' ; "it's" ; '42' ; ' ' ; 'k=v=w'
        string.ascii_lowercase[:5] ; string.digits[7:] ; string.ascii_uppercase[-3:]"""),
    "part": choices("'a' ; ',' ; '.' ; 'aa' ; ' ' ; 'b' ; '=' ; '1' ; c"),
    "words": choices("['b', 'a', 'Ab'] ; word.split('b') ; 'one\\ttwo\\nthree\\n'.splitlines()"),
    "case": choices("upper ; lower ; title ; capitalize ; swapcase ; casefold"),
    "strip": choices("strip ; lstrip ; rstrip"),
    "pad": choices("ljust ; rjust ; center"),
    "test": choices("""
        isdigit ; isalpha ; isalnum ; isspace ; isupper ; islower ; isnumeric ; isdecimal"""),
    "percent": choices("d ; 5d ; -5d ; 05d ; +d ; x ; #X ; o ; s ; r ; 6s ; i ; .3d"),
    "textformat": choices("s ; 6 ; >6 ; ^7 ; .<5 ; .2 ; *^6.1"),
}

BRANCHES = {
    "words": choices("""
        $str.split() ; $str.split($part) ; $str.split($part, $small) ; $str.rsplit($part, 1)
        $str.split(maxsplit=1) ; list($str) ; list($str.partition($part)) ; $str.rsplit(None, 1)
        list($str.rpartition($part)) ; sorted($words, key=len) ; sorted($words, key=str.lower)
        list(map(str, $ints)) ; sorted(set($str)) ; [$str for c in $words] ; $str.splitlines()"""),
    "str": choices("""
        $str.$case() ; $str.$case() ; $str.$strip() ; $str.$strip($str) ; $str.$pad($small + 3)
        $str.$pad($small * 2, '*') ; $str.zfill($small + 2) ; $str.replace($part, $str)
        $str.replace($str, $part, $small) ; $str.removeprefix($part) ; $str.removesuffix($part)
        $part.join($words) ; $part.join($words) ; max($words, key=len, default='') ; str($words)
        $str.translate(str.maketrans('abx', 'bao')) ; $str.translate({97: None, 98: 'BB'})
        ('%$percent' % ($int)) ; ('%s|%-4s|%r%%' % ($int, $str, $str)) ; ('%s' % ($list,))
        ('%(n)d %(t)s' % {'n': $int, 't': $str}) ; ('%c%c' % (97 + $small, 'z')) ; repr($str)
        '{} {}'.format($int, $str) ; '{1}{0}{1!r}'.format($bool, $str) ; format($int, '$format')
        '{n:$format}|{t:$textformat}'.format(n=$int, t=$str) ; format($str, '$textformat')
        '{0[0]}{{}}{0[1]:>{1}}'.format($pair, $small + 1) ; '{}:{}'.format(*$pair) ; hex($int)
        f'{word:$textformat}{a=}{c.upper()!r:>5}' ; oct($int) ; $str[$index:$index:$step]"""),
    "int": choices("""
        $str.find($part) ; $str.rfind($str) ; $str.find($part, $index) ; ($str + 'a').rindex('a')
        $str.find($str, $index, $index) ; $str.count($part, $index) ; len($words)
        ('a' + $str).index('a', 0, 2) ; int(hex($int), 16) ; string.ascii_letters.find($part)"""),
    "bool": choices("""
        $str.$test() ; $str.$test() ; $str.startswith($part) ; $str.endswith(($part, $str))
        $str.startswith($str, $index) ; $str in $words ; $words $order $words
        set($str) <= set($str)"""),
    "list": choices("[len(c) for c in $words] ; list(map(ord, $str))"),
}

STATEMENTS = choices("""
    word = $str[:9] ; log.append($str) ; log.extend($words) ; word, _, c = $str[:9].partition($part)
    c, *_ = $str + 'z' ; word *= 2; word = word[-7:] ; word = word[:1] + $part + word[2:]
    letters_N = list(word + 'x'); letters_N[$slot] = $part; word = ''.join(letters_N)[:9]""")

THEME = Theme(HELPERS, {}, LEAVES, BRANCHES, STATEMENTS)
