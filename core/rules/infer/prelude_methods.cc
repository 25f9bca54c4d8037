// The prelude's typed forms of methods. Each must mean what the library's general form does.

#include <string_view>

#include "core/rules/infer/prelude.h"

namespace zermelo::rules::infer {

std::string_view MethodsText() {
  return R"py(
def _int_method_bit_length(self):
    return _bit_length(self)

def _int_method_bit_count(self):
    return _bit_count(self)

def _list_method_append(self, item):
    return _append(self, item)

def _list_method_pop(self, index=None):
    return _pop(self, -1 if index is None else index)

def _list_method_extend(self, iterable):
    items = self
    items += iterable

def _list_method_insert(self, index, item):
    self[index:index] = [item]

def _list_method_remove(self, item):
    _pop(self, _index(self, item))

def _list_method_clear(self):
    del self[:]

def _list_method_reverse(self):
    self[:] = self[::-1]

def _list_method_sort(self, *, key=None, reverse=False):
    if key is None:
        _sort(self, reverse)
    else:
        _sort_by(self, [key(item) for item in self], reverse)

def _list_method_copy(self):
    return list(self)

def _list_method_count(self, item):
    return _count(self, item)

def _list_method_index(self, item):
    return _index(self, item)

def _tuple_method_count(self, item):
    return _count(self, item)

def _tuple_method_index(self, item):
    return _index(self, item)

def _str_method_count(self, part):
    return _count(self, part)

def _str_method_index(self, part):
    return _index(self, part)

def _str_method_join(self, iterable):
    return _join(self, iterable)

def _set_method_copy(self):
    return self | set()

def _set_method_union(self, iterable):
    return self | set(iterable)

def _set_method_intersection(self, iterable):
    return self & set(iterable)

def _set_method_difference(self, iterable):
    return self - set(iterable)

def _set_method_issubset(self, iterable):
    return self <= set(iterable)

def _set_method_issuperset(self, iterable):
    return self >= set(iterable)

def _set_method_isdisjoint(self, other):
    return not self & set(other)
)py";
}

}  // namespace zermelo::rules::infer
