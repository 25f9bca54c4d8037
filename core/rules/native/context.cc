#include "core/rules/native/context.h"

#include "core/rules/native/hot/moves.h"
#include "core/rules/runtime/integers.h"
#include "core/rules/runtime/labels.h"
#include "core/rules/runtime/routines.h"

namespace zermelo::rules {
namespace {

constexpr size_t kFirstLabelSlots = 16;

// Native code collects no garbage, so a call that makes more than this is the interpreter's.
constexpr size_t kMostHeapBytes = size_t{16} << 20;

}  // namespace

NativeContext::NativeContext(const Program& running, const Layout& packing, Budget& meter)
    : HotContext(running, meter, kMostHeapBytes), target_words(meter), labels(meter) {
  layout = &packing;
  target = WordBuffer(target_words);
  ResetLabels();
}

void NativeContext::ResetLabels() {
  labels = Array<LabelSlot>(budget, kFirstLabelSlots);
  label_slots = labels.begin();
  label_mask = labels.size() - 1;
}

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
