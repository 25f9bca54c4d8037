#include "core/rules/runtime/data.h"

#include <algorithm>
#include <utility>

#include "core/rules/runtime/integers.h"
#include "core/rules/runtime/sequences.h"
#include "core/rules/runtime/sets.h"
#include "core/rules/runtime/strings.h"

namespace zermelo::rules {
namespace {

class Exporter {
 public:
  explicit Exporter(Runtime& runtime) : runtime_(runtime), charge_(runtime.budget) {}

  Datum Value(Word value, const Shape& shape) {
    runtime_.budget.Poll();
    if (IsObject(value)) charge_.Add(ItemsOf(value).size_bytes());
    if (value == kNone) return Datum::Text("None");
    switch (shape.kind) {
      case Kind::kBool:
        return Datum::Bool(value != 0);
      case Kind::kInt:
        return Datum::Int(ToInteger(value));
      case Kind::kOutcome:
        return {.kind = Datum::Kind::kOutcome,
                .text = std::string(kOutcomeNames[SmallValue(value)])};
      case Kind::kSet:
        return Items(Datum::Kind::kSet, Members(value).span(), {&number_, 1});
      case Kind::kRange:
        return Range(ItemsOf(value));
      case Kind::kList:
      case Kind::kTuple:
        return Items(
            ObjectOf(value).kind == Object::Kind::kList ? Datum::Kind::kList : Datum::Kind::kTuple,
            ItemsOf(value), shape.items);
      default:
        return Datum::Text(Write(runtime_, value, shape, /*as_repr=*/false));
    }
  }

 private:
  Datum Collection(Datum::Kind kind, size_t count) {
    CheckItemCount(count);
    charge_.Add(count * sizeof(Datum));
    return Datum::Collection(kind, std::vector<Datum>(count));
  }

  Datum Items(Datum::Kind kind, std::span<const Word> items, std::span<const Shape> shapes) {
    Datum datum = Collection(kind, items.size());
    for (size_t i = 0; i < items.size(); ++i) {
      datum.items[i] = Value(items[i], shapes[i % shapes.size()]);
    }
    return datum;
  }

  Datum Range(std::span<const Word> range) {
    const Word list = RangeToList(runtime_, range[0], range[1], range[2]);
    return Items(Datum::Kind::kList, ItemsOf(list), {&number_, 1});
  }

  Runtime& runtime_;
  MemoryCharge charge_;
  const Shape number_{Kind::kInt};
};

}  // namespace

Word Import(Runtime& runtime, const Datum& datum) {
  switch (datum.kind) {
    case Datum::Kind::kInt:
    case Datum::Kind::kBool:
      return FromInteger(runtime.heap, datum.number);
    case Datum::Kind::kText:
      return FromUtf8(runtime.heap, datum.text);
    case Datum::Kind::kOutcome:
      return Small(std::ranges::find(kOutcomeNames, datum.text) - kOutcomeNames.begin());
    default:
      break;
  }
  Object& object = runtime.heap.New(Object::Kind::kList, datum.items.size());
  for (size_t i = 0; i < object.size; ++i) object.items[i] = Import(runtime, datum.items[i]);
  return datum.kind == Datum::Kind::kSet ? ToSet<Word>(runtime, object) : WordOf(object);
}

Datum Export(Runtime& runtime, Word value, const Shape& shape) {
  if (IsImmediate(value) && shape.kind == Kind::kInt) return Datum::Int(SmallValue(value));
  return Exporter(runtime).Value(value, shape);
}

}  // namespace zermelo::rules
