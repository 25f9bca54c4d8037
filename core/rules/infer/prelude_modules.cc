// The rest of the prelude's modules. More of their functions are in the runtime's library.

#include <string_view>

#include "core/rules/infer/prelude.h"

namespace zermelo::rules::infer {

std::string_view ModulesText() {
  return R"py(
def _functools_reduce(function, iterable, *initial):
    if initial:
        total = initial[0]
        for item in iterable:
            total = function(total, item)
        return total
    has_total = False
    for item in iterable:
        total = function(total, item) if has_total else item
        has_total = True
    assert has_total, "reduce is given no items; give it a value to start from"
    return total

def _functools_cache(function):
    memo = {}

    def cached(*given, **named):
        key = _cache_key(given, named)
        found = _cache_find(memo, key)
        return _cache_keep(memo, key, function(*given, **named)) if found is memo else found

    return cached

# The memory budget takes the place of maxsize.
def _functools_lru_cache(maxsize=None, typed=False):
    return _functools_cache(maxsize) if callable(maxsize) else _functools_cache

def _functools_partial(function, *first, **fixed):
    return lambda *given, **named: function(*first, *given, **{**fixed, **named})

def _functools_cmp_to_key(compare):
    return lambda value: _comparison_key(compare, value)

def _functools_wraps(wrapped):
    return lambda wrapper: wrapper

# The other comparisons follow from __lt__ in any class.
def _functools_total_ordering(ordered):
    return ordered

def _heapq_nsmallest(n, iterable, key=None):
    return sorted(iterable, key=key)[:max(n, 0)]

def _heapq_nlargest(n, iterable, key=None):
    return sorted(iterable, key=key, reverse=True)[:max(n, 0)]

def _heapq_merge(*rows, key=None, reverse=False):
    return iter(sorted([item for row in rows for item in row], key=key, reverse=reverse))

def _math_prod(iterable, start=1):
    total = start
    for item in iterable:
        total = total * item
    return total

def _constant_math_inf(): return float("inf")
def _constant_math_nan(): return float("nan")
def _constant_math_pi(): return 3.141592653589793
def _constant_math_tau(): return 6.283185307179586
def _constant_math_e(): return 2.718281828459045

def _operator_add(a, b): return a + b
def _operator_sub(a, b): return a - b
def _operator_mul(a, b): return a * b
def _operator_floordiv(a, b): return a // b
def _operator_truediv(a, b): return a / b
def _operator_mod(a, b): return a % b
def _operator_and_(a, b): return a & b
def _operator_or_(a, b): return a | b
def _operator_xor(a, b): return a ^ b
def _operator_lshift(a, b): return a << b
def _operator_rshift(a, b): return a >> b
def _operator_concat(a, b): return a + b
def _operator_eq(a, b): return a == b
def _operator_ne(a, b): return a != b
def _operator_lt(a, b): return a < b
def _operator_le(a, b): return a <= b
def _operator_gt(a, b): return a > b
def _operator_ge(a, b): return a >= b
def _operator_is_(a, b): return a is b
def _operator_is_not(a, b): return a is not b
def _operator_neg(a): return -a
def _operator_pos(a): return +a
def _operator_invert(a): return ~a
def _operator_not_(a): return not a
def _operator_truth(a): return bool(a)
def _operator_contains(a, b): return b in a
def _operator_getitem(a, b): return a[b]
def _operator_countOf(a, b): return sum(_equal_as_items(item, b) for item in a)

def _operator_iadd(a, b): a += b; return a
def _operator_isub(a, b): a -= b; return a
def _operator_imul(a, b): a *= b; return a
def _operator_iand(a, b): a &= b; return a
def _operator_ior(a, b): a |= b; return a
def _operator_ixor(a, b): a ^= b; return a

def _operator_itemgetter(first, *more):
    if more:
        return lambda whole: tuple([whole[key] for key in [first, *more]])
    return lambda whole: whole[first]

def _operator_attrgetter(*paths):
    def follow(value, path):
        for name in path.split("."):
            value = getattr(value, name)
        return value

    if len(paths) == 1:
        return lambda whole: follow(whole, paths[0])
    return lambda whole: tuple([follow(whole, path) for path in paths])

def _operator_methodcaller(name, *given, **named):
    return lambda owner: getattr(owner, name)(*given, **named)

def _constant_string_ascii_lowercase(): return "abcdefghijklmnopqrstuvwxyz"
def _constant_string_ascii_uppercase(): return "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
def _constant_string_digits(): return "0123456789"
def _constant_string_hexdigits(): return "0123456789abcdefABCDEF"
def _constant_string_octdigits(): return "01234567"
def _constant_string_punctuation(): return "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
def _constant_string_whitespace(): return " \t\n\r\x0b\x0c"

def _constant_string_ascii_letters():
    return _constant_string_ascii_lowercase + _constant_string_ascii_uppercase

def _textwrap_dedent(text):
    lines = [line if line.strip(" \t") else "" for line in text.split("\n")]
    margins = [line[:len(line) - len(line.lstrip(" \t"))] for line in lines if line]
    common = min(margins, default="")
    for margin in margins:
        while not margin.startswith(common):
            common = common[:-1]
    return "\n".join([line[len(common):] for line in lines])

def _textwrap_indent(text, prefix, predicate=None):
    return "".join([prefix + line if (line.strip() if predicate is None else predicate(line))
                    else line for line in text.splitlines(True)])

# The library cannot make a generator, so its forms of finditer give a list.
def _re_finditer(pattern, string, flags=0):
    for found in _list_finditer(pattern, string, flags):
        yield found

def _after_finditer(owner, found):
    return iter(found) if type(owner) is _re_Pattern else found

def _constant_re_NOFLAG(): return 0
def _constant_re_I(): return 2
def _constant_re_IGNORECASE(): return 2
def _constant_re_M(): return 8
def _constant_re_MULTILINE(): return 8
def _constant_re_S(): return 16
def _constant_re_DOTALL(): return 16
def _constant_re_X(): return 64
def _constant_re_VERBOSE(): return 64

def _constant_logging_NOTSET(): return 0
def _constant_logging_DEBUG(): return 10
def _constant_logging_INFO(): return 20
def _constant_logging_WARNING(): return 30
def _constant_logging_ERROR(): return 40
def _constant_logging_CRITICAL(): return 50

def _sys_setrecursionlimit(depth): pass
def _sys_stdin(): pass
def _sys_stdin_readline(): assert False, "rules cannot read input; use param(default)"
def _constant_sys_stdout(): pass
def _constant_sys_stderr(): pass
def _constant_sys_maxsize(): return 2**63 - 1

def _typing_cast(declared, value): return value
def _typing_final(definition): return definition
def _typing_TypeVar(name, *bounds, **options): return object
def _typing_NewType(name, base): return lambda value: value
def _constant_typing_TYPE_CHECKING(): return False
def _abc_abstractmethod(method): return method
)py";
}

}  // namespace zermelo::rules::infer
