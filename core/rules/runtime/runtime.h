#pragma once

#include <gmpxx.h>

#include <optional>

#include "core/base/budget.h"
#include "core/base/primes.h"
#include "core/rules/ir/program.h"
#include "core/rules/runtime/heap.h"

namespace zermelo::rules {

class Layout;

// What routines work with. Each thread has its own. Routines throw Fault when the rules are wrong.
struct Runtime {
  Runtime(const Program& running, Budget& meter) : program(running), budget(meter), heap(meter) {}

  const Program& program;
  Budget& budget;
  Heap heap;
  const Layout* layout = nullptr;  // Null until the class statement has run.
  mpz_class scratch;
  std::optional<PrimeTester> primes;  // Made when first needed.
};

using RoutineFunction = Word (*)(Runtime&, Word, Word, Word, Word);

// Indexed by Routine.
extern const std::array<RoutineFunction, static_cast<size_t>(Routine::kStore) + 1> kRoutines;

}  // namespace zermelo::rules
