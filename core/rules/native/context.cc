#include "core/rules/native/context.h"

#include <algorithm>

#include "core/rules/runtime/integers.h"
#include "core/rules/runtime/labels.h"
#include "core/rules/runtime/sequences.h"

namespace zermelo::rules {
namespace {

constexpr size_t kFirstLabelSlots = 16;

// Native code collects no garbage, so a call that makes more than this is the interpreter's.
constexpr size_t kMostHeapBytes = size_t{16} << 20;

[[noreturn]] void BailOut(Bail why) { throw Bailed(why); }

void CheckHeap(const Context& context) {
  if (context.runtime->heap.bytes() > kMostHeapBytes) BailOut(Bail::kUnusual);
}

void Poll(Context& context) { context.runtime->budget.Poll(); }

Object* GrowHeap(Context& context, size_t items) {
  CheckHeap(context);
  return &context.runtime->heap.New(Object::Kind::kList, items);
}

Word RunRoutine(Context& context, uint32_t routine, Word a, Word b, Word c, Word d) {
  Poll(context);
  CheckHeap(context);
  return kRoutines[routine](*context.runtime, a, b, c, d);
}

Word RunArithmetic(Context& context, uint32_t op, Word a, Word b) {
  CheckHeap(context);
  return Calculate(*context.runtime, static_cast<Op>(op), a, b);
}

int OrderWords(Context& context, Word a, Word b) { return Order(*context.runtime, a, b); }

bool EqualObjects(Context& context, Word a, Word b) { return ObjectsEqual(*context.runtime, a, b); }

// `piece` is not an immediate.
uint64_t HashObject(Context& context, uint64_t hash, Word piece) {
  if (!IsObject(piece) || !IsUsualSize(ObjectOf(piece).size)) BailOut(Bail::kUnusual);
  const Object& object = ObjectOf(piece);
  if (object.kind == Object::Kind::kList || object.kind == Object::Kind::kTuple) {
    for (const Word item : object.span()) {
      hash = IsImmediate(item) ? HashAtom(hash, item) : HashObject(context, hash, item);
    }
  } else {
    ForEachAtom(piece, [&](uint64_t atom) { hash = HashAtom(hash, atom); });
  }
  return hash;
}

void PlaceCrowdedLabel(Context& context, uint64_t hash, size_t count) {
  const bool is_new =
      PlaceLabel(context.labels, {hash, context.generation}, count, context.runtime->budget);
  context.label_slots = context.labels.begin();
  context.label_mask = context.labels.size() - 1;
  if (!is_new) BailOut(Bail::kUnusual);
}

bool Visit(Context& context, size_t size, Word points, const Word* label, size_t pieces,
           size_t count) {
  const Integer gain = ToInteger(points);
  const auto text = [=] { return LabelText({label, pieces}); };
  context.moves_done = count;
  context.is_visiting = true;
  const bool wants_more = (*context.visit)({{context.target, size}, gain, text});
  context.is_visiting = false;
  return wants_more;
}

void GrowTarget(Context& context, size_t size) {
  Poll(context);
  context.target_words.MakeRoom(size + size / 4);
  context.target = context.target_words.begin();
  context.target_capacity = size + size / 4;
}

void Unpack(Context& context, const uint64_t* position, size_t size, Word* state) {
  context.runtime->layout->Unpack({position, size}, *context.runtime, state);
}

// Writes from the target's word `start` on, and returns where it ends. `from` may be null.
size_t Pack(Context& context, const Word* values, int64_t turn, size_t start,
            const uint64_t* from) {
  const Layout& layout = *context.runtime->layout;
  CheckHeap(context);
  context.packed.Truncate(0);
  layout.Pack(values, static_cast<int>(turn), *context.runtime, context.packed,
              {from, from == nullptr ? 0 : layout.fixed_words()});
  const size_t end = start + context.packed.size();
  if (end > context.target_capacity) GrowTarget(context, end);
  std::ranges::copy(context.packed, context.target + start);
  return end;
}

template <typename Function>
Helper Named(const char* name, Function* function) {
  return {name, reinterpret_cast<uintptr_t>(function)};
}

}  // namespace

Context::Context(Runtime& shared)
    : room(&shared.heap.room()),
      runtime(&shared),
      target_words(shared.budget),
      packed(shared.budget),
      labels(shared.budget) {
  ResetLabels();
}

void Context::ResetLabels() {
  labels = Array<LabelSlot>(runtime->budget, kFirstLabelSlots);
  label_slots = labels.begin();
  label_mask = labels.size() - 1;
}

std::vector<Helper> Helpers() {
  return {Named("bail", BailOut),
          Named("poll", Poll),
          Named("grow_heap", GrowHeap),
          Named("routine", RunRoutine),
          Named("calculate", RunArithmetic),
          Named("order", OrderWords),
          Named("objects_equal", EqualObjects),
          Named("object_is_true", ObjectIsTrue),
          Named("hash_object", HashObject),
          Named("place_label", PlaceCrowdedLabel),
          Named("visit", Visit),
          Named("grow_target", GrowTarget),
          Named("unpack", Unpack),
          Named("pack", Pack)};
}

}  // namespace zermelo::rules
