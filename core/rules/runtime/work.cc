#include "core/rules/runtime/work.h"

#include "core/rules/limits.h"

namespace zermelo::rules {
namespace {

// An item that is shared counts each time, since a comparison would visit it each time.
void SubtractItems(Word value, int depth, int64_t& left) {
  if (!IsObject(value)) return;
  const Object& object = ObjectOf(value);
  left -= object.size;
  BailUnless(left >= 0 && depth < kMostValueDepth);
  if (!object.holds_values()) return;
  for (const Word item : object.span()) SubtractItems(item, depth + 1, left);
}

}  // namespace

Word SpendWork(Word allowance, Word a, Word b) {
  int64_t left = SmallValue(allowance);
  SubtractItems(a, 0, left);
  SubtractItems(b, 0, left);
  return Small(left);
}

}  // namespace zermelo::rules
