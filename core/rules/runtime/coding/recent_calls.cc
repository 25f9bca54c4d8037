#include "core/rules/runtime/coding/recent_calls.h"

#include <cstdint>
#include <memory>
#include <new>

#include "core/rules/runtime/coding/call_cache.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/hot/dynamic.h"

namespace zermelo::rules {
namespace {

bool OutlivesCall(Word value) {
  return !IsObject(value) || ObjectOf(value).access == Object::Access::kPermanent;
}

// A Word that stands for just this argument, or else kMustResume, which stands for none.
Word ShortArgument(Word argument) {
  constexpr size_t kItemBits = 16;
  if (OutlivesCall(argument)) return argument;
  const Object& tuple = ObjectOf(argument);
  if (tuple.kind != Object::Kind::kTuple || tuple.subclass != Class::kObject || tuple.size > 3 ||
      tuple.size == 0) {
    return kMustResume;
  }
  uint64_t items = 1;
  for (const Word item : tuple.span()) {
    const uint64_t offset = item + (uint64_t{1} << (kItemBits - 1));
    if (!IsImmediate(item) || offset >> kItemBits != 0) return kMustResume;
    items = items << kItemBits | offset;
  }
  return Tagged(Tag::kSignal, items);
}

}  // namespace

size_t RecentCalls::IndexOf(const Call& call) {
  const uint64_t mixed = (call.function + call.b * 0xd6e8'feb8'6659'fd93 + (call.a >> 1));
  return mixed * 0x9e37'79b9'7f4a'7c15 >> (64 - kCallsLog2);
}

Word RecentCalls::Find(Word function, Word a, Word b) const {
  const Call wanted = {function, ShortArgument(a), ShortArgument(b)};
  const Call& call = calls_[IndexOf(wanted)];
  const bool is_it = call.function == function && call.a == wanted.a && call.b == wanted.b;
  return is_it ? call.result : kUnset;
}

void RecentCalls::Keep(Word function, Word a, Word b, Word result) {
  Call call = {function, ShortArgument(a), ShortArgument(b)};
  if (call.a == kMustResume || call.b == kMustResume) return;
  const size_t before = stored_words_;
  call.result = Stored(result, 0);
  if (call.result == kUnset) {
    stored_words_ = before;
  } else {
    calls_[IndexOf(call)] = call;
  }
}

Word RecentCalls::Stored(Word value, int depth) {
  constexpr int kMostDepth = 3;
  constexpr size_t kHeaderWords = sizeof(Object) / sizeof(Word);
  if (OutlivesCall(value)) return value;
  const Object& object = ObjectOf(value);
  const bool cannot_change =
      object.kind == Object::Kind::kText ||
      (object.kind == Object::Kind::kTuple && object.subclass == Class::kObject) ||
      (object.kind == Object::Kind::kSet && object.subclass == Class::kFrozenSet);
  Word mask = 0;
  const bool keeps_mask = object.kind == Object::Kind::kSet && AsSmallSet(value, mask);
  const size_t before = kHeaderWords + (keeps_mask ? 1 : 0);
  if (!cannot_change || depth > kMostDepth || stored_words_ + before + object.size > kStoreWords) {
    return kUnset;
  }
  Word* const words = &store_[stored_words_];
  stored_words_ += before + object.size;
  if (keeps_mask) words[kHeaderWords] = mask;
  const Object& copy = *new (words) Object{
      object.kind, Object::Access::kPermanent, object.subclass, 0, object.size, words + before};
  for (size_t i = 0; i < object.size; ++i) {
    copy.items[i] = Stored(object.items[i], depth + 1);
    if (copy.items[i] == kUnset) return kUnset;
  }
  return WordOf(copy);
}

Word Recall(Runtime& runtime, Word function, Word a, Word b) {
  return runtime.cache ? runtime.cache->recent().Find(function, a, b) : kUnset;
}

Word Remember(Runtime& runtime, Word function, Word a, Word b, Word result) {
  if (!OutlivesCall(function)) return result;
  if (!runtime.cache) runtime.cache = std::make_shared<CallCache>(runtime.budget);
  runtime.cache->recent().Keep(function, a, b, result);
  return result;
}

}  // namespace zermelo::rules
