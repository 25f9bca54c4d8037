// What functools.cache is made of. Each cached function has a dict, its memo, which is the store
// while it is writable. Once it is permanent, new results go to the thread's CallCache.

#include <array>
#include <cstddef>
#include <memory>
#include <span>

#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/coding/call_cache.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/objects.h"

namespace zermelo::rules {
namespace {

// A tuple that stands for a value of this class, with `size` items for the caller to fill in from
// index 2. It begins with a value that the rules cannot name, so no argument equals it.
Object& NewCacheSnapshot(Runtime& runtime, Class type, size_t size) {
  static const Word mark = FindBuiltin("_cache_key");
  Object& snapshot = runtime.heap.New(Object::Kind::kTuple, size + 2);
  snapshot.items[0] = mark;
  snapshot.items[1] = WordOf(type);
  return snapshot;
}

Word FixedForCache(Runtime& runtime, Word value, int depth);

Word CacheSnapshotOf(Runtime& runtime, Word value, std::span<const Word> items, int depth) {
  constexpr int kMostCopiedDepth = 3;
  constexpr size_t kMostCopiedItems = 64;
  if (ObjectOf(value).access == Object::Access::kPermanent &&
      (depth > kMostCopiedDepth || items.size() > kMostCopiedItems)) {
    const Object& address = NewCacheSnapshot(runtime, Class::kObject, 1);
    address.items[2] = value - 1;  // It looks like an int.
    return WordOf(address);
  }
  const Object& snapshot = NewCacheSnapshot(runtime, ClassOf(runtime, value), items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    snapshot.items[i + 2] = FixedForCache(runtime, items[i], depth + 1);
  }
  return WordOf(snapshot);
}

Word FixedTupleForCache(Runtime& runtime, Word tuple, int depth) {
  const std::span<const Word> items = ItemsOf(tuple);
  Word fixed = tuple;
  for (size_t i = 0; i < items.size(); ++i) {
    if (!IsObject(items[i])) continue;
    const Word item = FixedForCache(runtime, items[i], depth + 1);
    if (item == items[i]) continue;
    if (fixed == tuple) {
      fixed = NewObject(runtime, Object::Kind::kTuple, items, ObjectOf(tuple).subclass);
    }
    ItemsOf(fixed)[i] = item;
  }
  return fixed;
}

Word CacheSnapshotOfDict(Runtime& runtime, Word dict, int depth) {
  const std::span<Word> pairs = runtime.heap.New(Object::Kind::kList, 2 * DictSize(dict)).span();
  size_t used = 0;
  ForEachEntry(dict, [&](Word key, Word value) {
    pairs[used++] = key;
    pairs[used++] = value;
  });
  return CacheSnapshotOf(runtime, dict, pairs, depth);
}

// The value itself if it can be hashed and nothing in it can change, and otherwise such a value
// that stands for it as it is now. An instance that is equal only to itself stays itself.
Word FixedForCache(Runtime& runtime, Word value, int depth) {
  if (!IsObject(value) || ObjectOf(value).kind <= Object::Kind::kText) return value;
  const Nested nested(runtime);
  switch (ObjectOf(value).kind) {
    case Object::Kind::kTuple:
      return FixedTupleForCache(runtime, value, depth);
    case Object::Kind::kSet:
    case Object::Kind::kSplitSet:
      return AsKey(runtime, value);
    case Object::Kind::kList:
    case Object::Kind::kState:
      return CacheSnapshotOf(runtime, value, ItemsOf(value), depth);
    case Object::Kind::kDict:
      return CacheSnapshotOfDict(runtime, value, depth);
    case Object::Kind::kInstance: {
      const Flavour flavour = FlavourOf(runtime, ClassOf(runtime, value));
      const bool is_value =
          flavour == Flavour::kDataclass || flavour == Flavour::kState ||
          (flavour == Flavour::kPlain && FindSpecial(runtime, value, "__eq__") != kUnset);
      return is_value ? CacheSnapshotOf(runtime, value, AttributesOf(value), depth) : value;
    }
    default:
      return value;
  }
}

Word MakeCacheKey(Runtime& runtime, Builtin::Arguments arguments) {
  const Word positional = arguments[0];
  const Word named = arguments[1];
  const Word key = Is(positional, Object::Kind::kTuple) ? FixedTupleForCache(runtime, positional, 0)
                                                        : FixedForCache(runtime, positional, 0);
  if (DictSize(named) == 0) return key;
  const Object& both = NewCacheSnapshot(runtime, Class::kFunction, 2);
  both.items[2] = key;
  both.items[3] = FixedForCache(runtime, named, 0);
  return WordOf(both);
}

// Gives the memo itself if there is no result.
Word FindCached(Runtime& runtime, Builtin::Arguments arguments) {
  const Word memo = arguments[0];
  const Word key = arguments[1];
  Word found = DictSize(memo) == 0 ? kUnset : DictFind(runtime, memo, key);
  if (found == kUnset && runtime.cache && ObjectOf(memo).access == Object::Access::kPermanent) {
    found = runtime.cache->Find(runtime, memo, key);
  }
  return found == kUnset ? memo : found;
}

Word KeepCached(Runtime& runtime, Builtin::Arguments arguments) {
  const Word memo = arguments[0];
  const Word key = arguments[1];
  const Word result = arguments[2];
  if (ObjectOf(memo).access == Object::Access::kWritable) DictPut(runtime, memo, key, result);
  if (ObjectOf(memo).access != Object::Access::kPermanent) return result;
  if (!runtime.cache) runtime.cache = std::make_shared<CallCache>(runtime.budget);
  return runtime.cache->Keep(runtime, memo, key, result);
}

}  // namespace

std::span<const Builtin> CacheFunctions() {
  static constexpr auto kTable = std::to_array<Builtin>({
      {"_cache_key", "positional, named", MakeCacheKey},
      {"_cache_find", "memo, key", FindCached},
      {"_cache_keep", "memo, key, result", KeepCached},
  });
  return kTable;
}

}  // namespace zermelo::rules
