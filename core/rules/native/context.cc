#include "core/rules/native/context.h"

#include <algorithm>

#include "core/rules/ir/program.h"
#include "core/rules/native/hot/compiled_rules.h"
#include "core/rules/native/hot/moves.h"
#include "core/rules/override.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/labels.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/routines.h"

namespace zermelo::rules {
namespace {

constexpr size_t kFirstLabelSlots = 16;

// Native code collects no garbage, so a call that makes more than this is the interpreter's.
size_t MostHeapBytes(Budget& budget) {
  return std::min(size_t{16} << 20, budget.memory().limit() / 16);
}

// Each takes a share of the stack of its own, so deep ones are the interpreter's.
Word CallBack(NativeContext& context, const Function& function, Word* data) {
  constexpr int kMostCallbacks = 16;
  BailUnless(context.callbacks < kMostCallbacks);
  const Override<int> nested(context.callbacks, context.callbacks + 1);
  return context.dispatch(&context, function.index, data);
}

}  // namespace

NativeContext::NativeContext(const Program& running, const Layout& packing, const Word* top_level,
                             Budget& meter)
    : HotContext(running, meter, MostHeapBytes(meter)), target_words(meter), labels(meter) {
  layout = &packing;
  globals = top_level;
  executor = this;
  is_native = true;
  target = WordBuffer(target_words);
  ResetLabels();
}

void NativeContext::ResetLabels() {
  labels = Array<LabelSlot>(budget, kFirstLabelSlots);
  label_slots = labels.begin();
  label_mask = labels.size() - 1;
}

Word NativeContext::Call(const Function& function) {
  return CallBack(*this, function, arguments.data());
}

Word NativeContext::Resume(Word coroutine) {
  return CallBack(*this, FunctionOf(coroutine), ObjectOf(coroutine).items);
}

int64_t PrepareNativeCall(HotContext& context, const Word* call, int64_t size) {
  const Function* function = PrepareCall(context, {call, static_cast<size_t>(size)});
  return function == nullptr ? -1 : int64_t{function->index};
}

int64_t FunctionToResume(Word coroutine) {
  return StartResuming(coroutine) ? int64_t{FunctionOf(coroutine).index} : -1;
}

void RunOutOfTicks() { BailOut(Bail::kEndless); }

void OpaqueClear(Heap& heap) { heap.Clear(); }

Word CallRoutine(HotContext& context, int64_t routine, Word a, Word b, Word c, Word d) {
  context.budget.Poll();
  return kRoutines[routine](context, a, b, c, d);
}

bool VisitMove(HotContext& context, size_t size, Word points, const Word* label, size_t pieces,
               size_t count) {
  auto& whole = static_cast<NativeContext&>(context);
  const Integer gain = ToInteger(points);
  const auto text = [=] { return LabelText({label, pieces}); };
  whole.moves_done = count;
  whole.is_visiting = true;
  const bool wants_more = (*whole.visit)({{context.target.words(size), size}, gain, text});
  whole.is_visiting = false;
  return wants_more;
}

}  // namespace zermelo::rules
