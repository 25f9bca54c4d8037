#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// What holds of values of every class.

// Counts one level of the runtime's own recursion, into a value or into the rules' code, while it
// lives. It polls the budget, and throws Fault past kMostValueDepth.
class Nested {
 public:
  explicit Nested(Runtime& runtime);
  ~Nested() { --runtime_.nesting; }
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;

 private:
  Runtime& runtime_;
};

// type(value). A small set is a `set`.
Class ClassOf(const Runtime& runtime, Word value);
std::string ClassName(const Runtime& runtime, Class type);
// For a message: "int", "None", "Piece".
std::string TypeName(const Runtime& runtime, Word value);
bool IsSubclass(const Runtime& runtime, Class type, Class base);

// The int that a bool or a member of an IntEnum stands for, or the string of a member of a StrEnum.
// Any other value is itself.
Word Plain(const Runtime& runtime, Word value);

// Throws Fault: "`what` must be `wanted`, not TYPE".
[[noreturn]] void FailType(const Runtime& runtime, std::string_view what, std::string_view wanted,
                           Word value);
// These give the Plain value, or throw as FailType does. A whole Fraction gives its int.
Word ExpectInt(const Runtime& runtime, Word value, std::string_view what);
Word ExpectText(const Runtime& runtime, Word value, std::string_view what);

// Throws Fault unless the object may be changed. `value` is an object or a small set.
void RequireChangeable(Word value);

Word NewObject(Runtime& runtime, Object::Kind kind, std::span<const Word> items,
               Class subclass = Class::kObject);
Word NewTuple(Runtime& runtime, std::initializer_list<Word> items);
Word NewRecord(Runtime& runtime, Class type, std::initializer_list<Word> items);
bool IsRecord(Word value, Class type);

// These move the items after the offset `at`, in any object that is no deque. They check nothing.
inline void InsertAt(Heap& heap, Object& object, size_t at, Word item) {
  heap.Reserve(object, object.size + 1);
  Word* const end = object.items + object.size++;
  std::copy_backward(object.items + at, end, end + 1);
  object.items[at] = item;
}
inline void EraseAt(Object& object, size_t at) {
  std::copy(object.items + at + 1, object.items + object.size, object.items + at);
  --object.size;
}

}  // namespace zermelo::rules
