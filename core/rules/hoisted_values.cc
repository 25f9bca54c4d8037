#include "core/rules/hoisted_values.h"

#include <utility>

#include "core/base/error.h"
#include "core/rules/interpreter/interpreter.h"
#include "core/rules/runtime/bailed.h"

namespace zermelo::rules {
namespace {

constexpr size_t kMostHoistedBytes = size_t{256} << 10;

// A special method might take any time.
class NoCalls final : public Executor {
 public:
  Word Call(const Function& /*function*/) override { BailOut(Bail::kUnusual); }
  Word Resume(Word /*coroutine*/) override { BailOut(Bail::kUnusual); }
};

}  // namespace

std::vector<Heap> SetHoistedGlobals(const Program& program, std::span<Word> globals,
                                    Budget& budget) {
  std::vector<Heap> heaps;
  for (const auto [function, slot] : program.hoisted) {
    try {
      const size_t used = budget.memory_used();
      NoCalls no_calls;
      Environment none;
      Interpreter interpreter(program, budget);
      Runtime& runtime = interpreter.runtime();
      runtime.executor = &no_calls;
      runtime.heap = Heap(budget, kMostHoistedBytes);
      interpreter.ReadGlobals(globals.data());
      interpreter.Enter(function);
      Word value = interpreter.Run(none);
      if (value == kUnset || budget.memory_used() > used + 2 * kMostHoistedBytes) continue;
      runtime.heap.Freeze({&value, 1});
      heaps.push_back(std::move(runtime.heap));
      globals[slot] = value;
    } catch (const Bailed&) {  // NOLINT(bugprone-empty-catch): the global stays None.
    } catch (const Error&) {
      budget.Poll();
    }
  }
  return heaps;
}

}  // namespace zermelo::rules
