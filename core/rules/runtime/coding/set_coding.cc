#include "core/rules/runtime/coding/set_coding.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "core/rules/runtime/coding/value_coding.h"
#include "core/rules/runtime/coding/value_format.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/hot/pack_ints.h"

namespace zermelo::rules {
namespace {

struct CellMask {
  static constexpr size_t kMostCells = 256;

  // Returns false if there is no such cell.
  bool Add(uint64_t cell) {
    if (cell >= kMostCells) return false;
    words[cell / 64] |= uint64_t{1} << cell % 64;
    width = std::max<size_t>(width, cell + 1);
    return true;
  }

  // Whether it is shorter than a list of so many members would be.
  bool IsDense(size_t members) const {
    constexpr size_t kBitsOfListedMember = 12;
    return width <= kBitsOfListedMember * members;
  }

  void Put(BitAppender& out) const {
    value_format::PutCount(width, out);
    for (size_t done = 0; done < width; done += 64)
      out.Put(words[done / 64], BitsInWord(width, done));
  }

  std::array<uint64_t, kMostCells / 64> words{};
  size_t width = 0;
};

// It is huge unless the value, once it has taken after `like`, is an int from 0 up.
uint64_t CoordinateOf(Runtime& runtime, Word value, Word like) {
  const bool is_as_it_stands = IsImmediate(value) && (IsImmediate(like) || like == kNone);
  return AsMember(is_as_it_stands ? value : TakingAfter(runtime, value, like));
}

bool PutIntCells(Runtime& runtime, Word set, Word like, BitAppender& out) {
  constexpr size_t kShortMask = 44;  // It fits a word with all that goes before it.
  CellMask mask;
  Word small = 0;
  if ((IsImmediate(like) || like == kNone) && AsSmallSet(set, small)) {
    mask.words[0] = small >> kMaskShift<Word>;
    mask.width = std::bit_width(mask.words[0]);
  } else {
    const Members members(set);
    for (const Word member : members.span()) {
      if (!mask.Add(CoordinateOf(runtime, member, like))) return false;
    }
  }
  if (mask.width > kShortMask && !mask.IsDense(SetSize(set))) return false;
  out.Put(0b01, 2);
  mask.Put(out);
  return true;
}

bool PutPairCells(Runtime& runtime, std::span<const Word> members, Word like, BitAppender& out) {
  constexpr uint64_t kMostCoordinate = 15;
  const Class type = ObjectOf(members[0]).subclass;
  const std::span<const Word> likes = IsListOrTuple(like) ? ItemsOf(like) : std::span<Word>();
  const auto coordinate = [&](Word pair, size_t i) {
    const Word its_like = likes.empty() ? kNone : likes[i < likes.size() ? i : 0];
    return CoordinateOf(runtime, ItemsOf(pair)[i], its_like);
  };
  uint64_t columns = 0;
  for (const Word member : members) {
    if (!Is(member, Object::Kind::kTuple) || ObjectOf(member).subclass != type ||
        ObjectOf(member).size != 2 ||
        (coordinate(member, 0) | coordinate(member, 1)) > kMostCoordinate) {
      return false;
    }
    columns = std::max(columns, coordinate(member, 1) + 1);
  }
  // A class of its own may have another order than that of the cells.
  CellMask mask;
  for (const Word member : members) {
    const uint64_t cell = coordinate(member, 0) * columns + coordinate(member, 1);
    if (cell < mask.width) return false;
    mask.Add(cell);
  }
  if (!mask.IsDense(2 * members.size())) return false;
  out.Put(0b11, 2);
  value_format::PutCount(static_cast<uint64_t>(type), out);
  value_format::PutCount(columns, out);
  mask.Put(out);
  return true;
}

}  // namespace

bool PutSetAsMask(Runtime& runtime, Word set, Word like, BitAppender& out) {
  const bool has_tuples = !IsSmallSet(set) && ObjectOf(Joined(set)).size > 0 &&
                          Is(ItemsOf(set)[0], Object::Kind::kTuple);
  if (has_tuples ? PutPairCells(runtime, ItemsOf(set), like, out)
                 : PutIntCells(runtime, set, like, out)) {
    return true;
  }
  out.Put(0, 1);
  return false;
}

Object* TakeSetAsMask(Runtime& runtime, BitReader& in) {
  if (in.Take(1) == 0) return nullptr;
  const bool has_pairs = in.Take(1) == 1;
  const auto type = static_cast<Class>(has_pairs ? value_format::TakeCount(in) : 0);
  const auto columns = static_cast<uint32_t>(has_pairs ? value_format::TakeCount(in) : 1);
  const size_t width = value_format::TakeCount(in);
  if (!has_pairs && width <= size_t{kSmallSetEnd}) {
    return &NewSetOfMask(runtime, in.Take(width) << kMaskShift<Word> | kEmptySet, Class::kObject,
                         Object::Access::kReadOnly);
  }
  Object& set = runtime.heap.New(Object::Kind::kSet, 0, width);
  set.access = Object::Access::kReadOnly;
  Word* next = set.items;
  for (size_t done = 0; done < width; done += 64) {
    for (uint64_t bits = in.Take(BitsInWord(width, done)); bits != 0; bits &= bits - 1) {
      *next++ = 2 * (done + std::countr_zero(bits));
    }
  }
  set.size = static_cast<uint32_t>(next - set.items);
  for (Word& member : has_pairs ? set.span() : std::span<Word>()) {
    const auto cell = static_cast<uint32_t>(member / 2);
    Object& pair = runtime.heap.Copy(Object::Kind::kTuple,
                                     std::array{Small(cell / columns), Small(cell % columns)});
    pair.access = Object::Access::kReadOnly;
    pair.subclass = type;
    member = WordOf(pair);
  }
  return &set;
}

}  // namespace zermelo::rules
