// A dict is one growable Object: a header, and then a key, a value and the key's hash for each
// entry, in the order of insertion. An erased entry leaves a hole, whose key and value are kUnset.
// Holes at the end are dropped at once, and the rest when they outnumber the entries.
//
// A small dict is searched from end to end. A larger one has an index: a raw object of slots,
// probed linearly, each of which is 0 or the offset of an entry. Erasing leaves the slot alone, so
// a slot is only a hint, and may lead to a hole, to a later entry, or past the end. Reading never
// writes. An index that is not writable is shared by copies of the dict, until one gains a key.

#include "core/rules/runtime/containers/dicts.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/base/budget.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/iteration.h"
#include "core/rules/runtime/hot/bits.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

[[noreturn]] void FailChangedDict() {
  throw Fault("the dict's keys changed while it was being looped over; loop over list(...) of it");
}

class DictTable {
 public:
  static constexpr size_t kFactory = 0;
  static constexpr size_t kCount = 1;
  static constexpr size_t kFirst = 2;  // The offset before which there are only holes.
  static constexpr size_t kIndex = 3;  // None in a small dict.
  static constexpr size_t kUsedSlots = 4;
  static constexpr size_t kHeader = 5;
  static constexpr uint32_t kEntry = 3;

  explicit DictTable(Word dict) : object_(ObjectOf(dict)) {}

  Word& operator[](size_t offset) const { return object_.items[offset]; }
  size_t count() const { return Get(kCount); }
  size_t first() const { return Get(kFirst); }
  size_t end() const { return object_.size; }
  bool HasEntryAt(size_t at) const { return at < end() && (*this)[at] != kUnset; }

  // The offset of the key's entry, or 0. `hash` is an immediate.
  size_t Locate(Runtime& runtime, Word key, Word hash) const {
    if ((*this)[kIndex] == kNone) {
      for (size_t at = first(); at < end(); at += kEntry) {
        if (Matches(runtime, at, key, hash)) return at;
      }
      return 0;
    }
    const std::span<const Word> slots = ItemsOf((*this)[kIndex]);
    for (size_t i = HomeSlot(slots, hash); slots[i] != 0; i = (i + 1) & (slots.size() - 1)) {
      if (const size_t at = slots[i]; Matches(runtime, at, key, hash)) return at;
    }
    return 0;
  }

  void Add(Runtime& runtime, Word key, Word value, Word hash) const {
    const size_t at = end();
    runtime.heap.Reserve(object_, at + kEntry);
    object_.size += kEntry;
    (*this)[at] = key;
    (*this)[at + 1] = value;
    (*this)[at + 2] = hash;
    Set(kCount, count() + 1);
    if ((*this)[kIndex] == kNone) {
      if (count() > kMostUnindexed) Rebuild(runtime);
    } else if (3 * Get(kUsedSlots) >= 2 * ItemsOf((*this)[kIndex]).size()) {
      Rebuild(runtime);
    } else {
      if (const Object& index = ObjectOf((*this)[kIndex]);
          index.access != Object::Access::kWritable) {
        (*this)[kIndex] = WordOf(runtime.heap.Copy(index.kind, index.span()));
      }
      AddSlot(at);
    }
  }

  void Erase(Runtime& runtime, size_t at) const {
    (*this)[at] = kUnset;
    (*this)[at + 1] = kUnset;
    Trim(count() - 1);
    if ((end() - kHeader) / kEntry > 2 * count() + kMostUnindexed) Rebuild(runtime);
  }

  // For when it has got holes, and has `left` entries.
  void Trim(size_t left) const {
    if (left == 0) {
      Clear();
      return;
    }
    Set(kCount, left);
    while (!HasEntryAt(end() - kEntry)) object_.size -= kEntry;
    while (!HasEntryAt(first())) Set(kFirst, first() + kEntry);
  }

  void Clear() const {
    object_.size = kHeader;
    Set(kCount, 0);
    Set(kFirst, kHeader);
    (*this)[kIndex] = kNone;
    Set(kUsedSlots, 0);
  }

 private:
  static constexpr size_t kMostUnindexed = 8;

  static size_t HomeSlot(std::span<const Word> slots, Word hash) {
    return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> (64 - std::countr_zero(slots.size()));
  }

  size_t Get(size_t field) const { return SmallValue((*this)[field]); }
  void Set(size_t field, size_t number) const {
    (*this)[field] = Small(static_cast<int64_t>(number));
  }

  bool Matches(Runtime& runtime, size_t at, Word key, Word hash) const {
    if (at >= end() || (*this)[at + 2] != hash) return false;
    const Word held = (*this)[at];
    if (held == key || HaveSameWords(held, key)) return true;
    if (held == kUnset) return false;
    runtime.budget.Poll();
    if (!EqualAsKeys(runtime, held, key)) return false;
    if (at >= end() || (*this)[at] != held) throw Fault("__eq__ changed the dict being searched");
    return true;
  }

  // It takes over a slot that leads to no other entry, if it comes to one.
  void AddSlot(size_t at) const {
    const std::span<Word> slots = ItemsOf((*this)[kIndex]);
    size_t i = HomeSlot(slots, (*this)[at + 2]);
    while (slots[i] != 0 && slots[i] != at && HasEntryAt(slots[i]))
      i = (i + 1) & (slots.size() - 1);
    if (slots[i] == 0) Set(kUsedSlots, Get(kUsedSlots) + 1);
    slots[i] = at;
  }

  // Closes the holes, and makes an index that is at most half full.
  void Rebuild(Runtime& runtime) const {
    size_t out = kHeader;
    for (size_t at = first(); at < end(); at += kEntry) {
      if (!HasEntryAt(at)) continue;
      for (size_t i = 0; i < kEntry; ++i) (*this)[out++] = (*this)[at + i];
    }
    object_.size = static_cast<uint32_t>(out);
    Set(kFirst, kHeader);
    (*this)[kIndex] = kNone;
    Set(kUsedSlots, 0);
    if (count() <= kMostUnindexed) return;
    const Object& index = runtime.heap.New(Object::Kind::kBigInt, std::bit_ceil(2 * count()));
    std::ranges::fill(index.span(), 0);
    (*this)[kIndex] = WordOf(index);
    for (size_t at = kHeader; at < end(); at += kEntry) {
      runtime.budget.Poll();
      AddSlot(at);
    }
  }

  Object& object_;
};

Word StoredHash(Runtime& runtime, Word key) { return HashOf(runtime, key) << 1; }

// The items of a dict's kCursor. kPlaces is the offset of the first entry if there are no holes
// after it, and otherwise a tuple of every entry's offset.
struct DictCursor {
  enum Item : uint8_t { kDict, kView, kCount, kEnd, kPlaces };
};

Word OffsetAsWord(size_t offset) { return Small(static_cast<int64_t>(offset)); }

}  // namespace

Word NewDict(Runtime& runtime, Class subclass, Word factory) {
  constexpr uint8_t kFirstCapacityLog2 = 5;
  Object& dict = runtime.heap.New(Object::Kind::kDict, 0, size_t{1} << kFirstCapacityLog2);
  dict.capacity_log2 = kFirstCapacityLog2;
  dict.subclass = subclass == Class::kDict ? Class::kObject : subclass;
  dict.items[DictTable::kFactory] = factory;
  DictTable(WordOf(dict)).Clear();
  return WordOf(dict);
}

Word CopyDict(Runtime& runtime, Word dict) {
  const Word copy = NewObject(runtime, Object::Kind::kDict, ItemsOf(dict), ObjectOf(dict).subclass);
  Word& index = DictTable(copy)[DictTable::kIndex];
  if (index != kNone && ObjectOf(index).access == Object::Access::kWritable) {
    index = WordOf(runtime.heap.Copy(Object::Kind::kBigInt, ItemsOf(index)));
  }
  return copy;
}

Word DictFrom(Runtime& runtime, Word source) {
  if (IsDict(source) && ObjectOf(source).subclass == Class::kObject) {
    return CopyDict(runtime, source);
  }
  const Word dict = NewDict(runtime);
  DictUpdate(runtime, dict, source);
  return dict;
}

bool CanLendKeys(Word dict) {
  const DictTable table(dict);
  return table.count() > 0 && table.end() == DictTable::kHeader + DictTable::kEntry * table.count();
}

// A dict that DictWithKeys made, or a copy of one, has the very keys at the same offsets.
bool ValuesByKeys(Runtime& runtime, Word dict, Word lender, std::span<Word> values) {
  const Object& table = ObjectOf(dict);
  const Word* const keys = ObjectOf(lender).items;
  const size_t shared = std::min(table.size, ObjectOf(lender).size);
  size_t at = DictTable::kHeader;
  size_t count = 0;
  Word strangers = 0;  // A branch on each hole would be hard to predict.
  for (; at < shared; at += DictTable::kEntry) {
    strangers |= std::min(table.items[at] ^ keys[at], table.items[at] ^ kUnset);
    values[count++] = table.items[at + 1];
  }
  if (strangers != 0) {
    at = DictTable::kHeader;
    count = 0;
  }
  std::ranges::fill(values.subspan(count), kUnset);
  for (; at < table.size; at += DictTable::kEntry) {
    const Word* const entry = table.items + at;
    if (entry[0] == kUnset) continue;
    const Word value = entry[1];
    const size_t found = DictTable(lender).Locate(runtime, entry[0], entry[2]);
    if (found == 0) return false;
    values[(found - DictTable::kHeader) / DictTable::kEntry] = value;
  }
  return true;
}

Word DictWithKeys(Runtime& runtime, Word lender, std::span<const uint64_t> is_there,
                  const Word* values) {
  const Word dict = CopyDict(runtime, lender);
  const DictTable table(dict);
  const size_t keys = table.count();
  const Word* next = values;
  for (size_t word = 0; word < is_there.size(); ++word) {
    const auto entry_of = [&](uint64_t bits) {
      return &table[DictTable::kHeader + DictTable::kEntry * (64 * word + std::countr_zero(bits))];
    };
    for (uint64_t bits = is_there[word]; bits != 0; bits &= bits - 1) entry_of(bits)[1] = *next++;
    const uint64_t all = LowBits(std::min<size_t>(keys - 64 * word, 64));
    for (uint64_t bits = all & ~is_there[word]; bits != 0; bits &= bits - 1) {
      entry_of(bits)[0] = entry_of(bits)[1] = kUnset;
    }
  }
  table.Trim(next - values);
  ObjectOf(dict).access = Object::Access::kReadOnly;
  return dict;
}

size_t DictSize(Word dict) { return DictTable(dict).count(); }

Word DictFactory(Word dict) { return DictTable(dict)[DictTable::kFactory]; }

Word DictFind(Runtime& runtime, Word dict, Word key) {
  const DictTable table(dict);
  const size_t at = table.Locate(runtime, key, StoredHash(runtime, key));
  return at == 0 ? kUnset : table[at + 1];
}

Word DictGet(Runtime& runtime, Word dict, Word key, Word fallback) {
  if (!IsDict(dict)) return kUnset;
  const Word value = DictFind(runtime, dict, key);
  return value == kUnset ? fallback : value;
}

Word CountIn(Runtime& runtime, Word dict, Word key) {
  const Word count = DictFind(runtime, dict, key);
  return count == kUnset ? Small(0) : count;
}

Word DictLastKey(Word dict) {
  const DictTable table(dict);
  return table[table.end() - DictTable::kEntry];
}

void FailMissingKey(Runtime& runtime, Word key) {
  throw Fault::Raised("KeyError",
                      fmt::format("the dict has no key {}; test for it with 'in' first, or use get",
                                  ReprForMessage(runtime, key)));
}

void DictPut(Runtime& runtime, Word dict, Word key, Word value) {
  RequireChangeable(dict);
  const DictTable table(dict);
  const Word hash = StoredHash(runtime, key);
  if (const size_t at = table.Locate(runtime, key, hash); at != 0) {
    table[at + 1] = value;
  } else {
    table.Add(runtime, AsKey(runtime, key), value, hash);
  }
}

Word DictErase(Runtime& runtime, Word dict, Word key) {
  RequireChangeable(dict);
  const DictTable table(dict);
  const size_t at = table.Locate(runtime, key, StoredHash(runtime, key));
  if (at == 0) return kUnset;
  const Word value = table[at + 1];
  table.Erase(runtime, at);
  return value;
}

void DictClear(Word dict) {
  RequireChangeable(dict);
  DictTable(dict).Clear();
}

void DictUpdate(Runtime& runtime, Word dict, Word source) {
  RequireChangeable(dict);
  if (IsDict(source)) {
    runtime.budget.Poll();
    ForEachEntry(source, [&](Word key, Word value) { DictPut(runtime, dict, key, value); });
    return;
  }
  ForEachItem(runtime, source, [&](Word item) {
    if (IsImmediate(item)) FailType(runtime, "each entry of a dict", "a pair", item);
    const Object& pair = Listed(runtime, item);
    if (pair.size != 2) {
      throw Fault(fmt::format("each entry of a dict must be a pair, not {} values", pair.size));
    }
    DictPut(runtime, dict, pair.items[0], pair.items[1]);
  });
}

void ForEachEntry(Word dict, absl::FunctionRef<void(Word key, Word value)> visit) {
  const DictTable table(dict);
  const size_t count = table.count();
  const size_t end = table.end();
  for (size_t at = table.first(); at < end; at += DictTable::kEntry) {
    if (!table.HasEntryAt(at)) continue;
    visit(table[at], table[at + 1]);
    if (table.count() != count || table.end() != end) FailChangedDict();
  }
}

Word NewDictCursor(Runtime& runtime, Word dict, Class view) {
  const DictTable table(dict);
  Word places = OffsetAsWord(table.first());
  if (table.end() - table.first() != DictTable::kEntry * table.count()) {
    const Object& offsets = runtime.heap.New(Object::Kind::kTuple, table.count());
    Word* next = offsets.items;
    for (size_t at = table.first(); at < table.end(); at += DictTable::kEntry) {
      if (table.HasEntryAt(at)) *next++ = OffsetAsWord(at);
    }
    places = WordOf(offsets);
  }
  return NewRecord(
      runtime, Class::kCursor,
      {dict, WordOf(view), table[DictTable::kCount], OffsetAsWord(table.end()), places});
}

Word StepDictCursor(Runtime& runtime, Word cursor, int64_t index) {
  const std::span<const Word> items = ItemsOf(cursor);
  const DictTable table(items[DictCursor::kDict]);
  if (table[DictTable::kCount] != items[DictCursor::kCount] ||
      OffsetAsWord(table.end()) != items[DictCursor::kEnd]) {
    FailChangedDict();
  }
  if (index >= SmallValue(items[DictCursor::kCount])) return kUnset;
  const Word places = items[DictCursor::kPlaces];
  const size_t at = IsImmediate(places) ? SmallValue(places) + DictTable::kEntry * index
                                        : SmallValue(ItemsOf(places)[index]);
  if (!table.HasEntryAt(at)) FailChangedDict();
  if (items[DictCursor::kView] == WordOf(Class::kKeys)) return table[at];
  if (items[DictCursor::kView] == WordOf(Class::kValues)) return table[at + 1];
  return NewTuple(runtime, {table[at], table[at + 1]});
}

Word DictOf(Runtime& runtime, Word entries) {
  const std::span<const Word> items = ItemsOf(entries);
  const bool starts_as_copy = !items.empty() && items[0] == kUnset && IsDict(items[1]);
  const Word dict = starts_as_copy ? DictFrom(runtime, items[1]) : NewDict(runtime);
  for (size_t i = starts_as_copy ? 2 : 0; i + 1 < items.size(); i += 2) {
    if (items[i] != kUnset) {
      DictPut(runtime, dict, items[i], items[i + 1]);
      continue;
    }
    if (!IsDict(items[i + 1])) FailType(runtime, "what follows **", "a dict", items[i + 1]);
    DictUpdate(runtime, dict, items[i + 1]);
  }
  return dict;
}

}  // namespace zermelo::rules
