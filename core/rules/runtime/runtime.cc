#include "core/rules/runtime/hot/runtime.h"

#include "core/base/budget.h"
#include "core/rules/runtime/bailed.h"
#include "core/rules/runtime/integers.h"

namespace zermelo::rules {

Runtime::Runtime(const Program& running, Budget& meter, size_t most_heap_bytes)
    : program(running), budget(meter), heap(meter, most_heap_bytes) {}

Runtime::~Runtime() = default;

void Poll(const Runtime& runtime) { runtime.budget.Poll(); }

void BailOut(Bail why) { throw Bailed(why); }

}  // namespace zermelo::rules
