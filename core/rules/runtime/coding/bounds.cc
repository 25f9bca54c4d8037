#include "core/rules/runtime/coding/bounds.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {

void CheckNestedBounds(Runtime& runtime, std::string_view field, Word bounds, Word value) {
  if (bounds == kNone) return;
  const Nested nested(runtime);
  const std::span<const Word> parts = ItemsOf(bounds);
  if (Is(bounds, Object::Kind::kRange)) {
    const Word number = WholeOrSelf(runtime, Plain(runtime, value));
    if (!IsInt(number) || RangeContains(runtime, parts[0], parts[1], parts[2], number)) return;
    throw Fault(fmt::format("the field {} cannot hold {}, which is outside {}", Quote(field),
                            Brief(ToInteger(number)), Write(runtime, bounds, /*as_repr=*/true)));
  }
  if (parts[0] == kFalse && Is(value, Object::Kind::kDict)) {
    ForEachEntry(value, [&](Word key, Word item) {
      CheckNestedBounds(runtime, field, parts[1], key);
      CheckNestedBounds(runtime, field, parts[2], item);
    });
  }
  if (parts[0] == kFalse || (!IsListOrTuple(value) && !IsSet(value))) return;
  const Members members(value);
  const std::span<const Word> items = members.span();
  if (IsImmediate(parts[0]) && std::ssize(items) > SmallValue(parts[0])) {
    throw Fault(fmt::format("the field {} holds at most {} items, but is given {}", Quote(field),
                            SmallValue(parts[0]), items.size()));
  }
  for (size_t i = 0; i < items.size(); ++i) {
    const size_t part = parts[0] == kTrue ? 1 + i : 1;
    if (part < parts.size()) CheckNestedBounds(runtime, field, parts[part], items[i]);
  }
}

}  // namespace zermelo::rules
