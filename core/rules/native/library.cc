#include "core/rules/native/library.h"

#include <cstddef>

#include "absl/strings/str_replace.h"
#include "core/game/referee.h"
#include "core/rules/limits.h"
#include "core/rules/native/label_table.h"
#include "core/rules/native/writer.h"

namespace zermelo::rules {

static_assert(sizeof(Object) == 16 && offsetof(Object, size) == 4 && offsetof(Object, items) == 8);
static_assert(sizeof(MoveList::Entry) == 16 && offsetof(MoveList::Entry, size) == 8 &&
              offsetof(MoveList::Entry, has_points) == 12 &&
              offsetof(MoveList::Entry, goes_again) == 13);
static_assert(sizeof(MoveList::Tail) == 40 && offsetof(MoveList::Tail, next_word) == 24);
static_assert(sizeof(MoveRanking) == 32 && offsetof(MoveRanking, ranks) == 16);

std::string Library(Widths widths) {
  const bool any_ints = widths.int_bits == Widths::kAny;
  const bool any_sets = widths.set_bits == Widths::kAny;
  std::string text;
  for (const char* name :
       {"base", "objects", "sequences", "positions", "moves",
        any_ints ? "word_ints" : "machine_ints", any_sets ? "word_sets" : "machine_sets"}) {
    text += LibraryFiles().at(name);
  }
  const auto number = [](auto value) { return std::to_string(static_cast<int64_t>(value)); };
  const auto truth = [](bool value) { return value ? "true" : "false"; };
  const size_t int_bits = any_ints ? 64 : widths.int_bits;
  return absl::StrReplaceAll(
      text,
      {{"$INT_BITS", number(int_bits)},
       {"$INT_TOP", number(int_bits - 1)},
       {"$SET_BITS", number(any_sets ? 64 : widths.set_bits)},
       {"$LONG_INTS", truth(widths.int_bits != 64)},
       {"$LARGE_SETS", truth(widths.set_bits != 64)},
       {"$UNUSUAL", number(Bail::kUnusual)},
       {"$LONG_INT", number(Bail::kLongInt)},
       {"$LARGE_SET", number(Bail::kLargeSet)},
       {"$NONE", number(kNone)},
       {"$UNSET", number(kUnset)},
       {"$BIG_INT", number(TagOf({.kind = Object::Kind::kBigInt}))},
       {"$NEGATIVE_BIG_INT", number(TagOf({.kind = Object::Kind::kBigInt, .negative = true}))},
       {"$LIST", number(TagOf({.kind = Object::Kind::kList}))},
       {"$SET", number(TagOf({.kind = Object::Kind::kSet}))},
       {"$ITEMS_END", number(kMostItems + 1)},
       {"$LABEL_SEED", number(kLabelSeed)},
       {"$LABEL_FACTOR", number(kLabelFactor)}});
}

}  // namespace zermelo::rules
