#include "core/rules/runtime/hot/runtime.h"
#include "core/base/budget.h"
#include "core/rules/runtime/bailed.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {

Runtime::Runtime(const Program& running, Budget& meter, size_t most_heap_bytes)
    : program(running), budget(meter), heap(meter, most_heap_bytes), ascii_texts(AsciiTexts()) {}

Runtime::~Runtime() = default;

void Poll(const Runtime& runtime) { runtime.budget.Poll(); }

void FailTopLevelVariable() {
  throw Fault(
      "this variable belongs to the top level, which is read-only during play, as rules must be "
      "functions of the position; make it a field of State, or for a memo use @cache");
}

void BailOut(Bail why) { throw Bailed(why); }

}  // namespace zermelo::rules
