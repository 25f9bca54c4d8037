#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "core/rules/ir/word.h"
#include "core/rules/runtime/hot/effects.h"
#include "core/rules/runtime/hot/heap.h"

namespace zermelo::rules {

// The headers of this folder are the hot part of the runtime. The interpreter includes them, and
// Clang also compiles them to bitcode, which is inlined into native code. So they include nothing
// heavy, and whatever is rare or slow is only declared here, and defined in the rest of the
// runtime.

class CallCache;
class Layout;
struct Function;
struct OneCharacterText;
struct Program;

// Runs the rules' own code on behalf of a routine. No object moves or is freed meanwhile.
class Executor {
 public:
  // Its arguments are in Runtime::arguments.
  virtual Word Call(const Function& function) = 0;
  // Gives what it yields next, or kUnset. REQUIRES: StartResuming has allowed it.
  virtual Word Resume(Word coroutine) = 0;

 protected:
  ~Executor() = default;
};

// What routines work with. Each thread has its own. Routines throw Fault when the rules are wrong.
struct Runtime {
  struct BigNumbers;

  // Past `most_heap_bytes`, making an object throws Bailed.
  Runtime(const Program& running, Budget& meter, size_t most_heap_bytes = SIZE_MAX);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  const Program& program;
  Budget& budget;
  Heap heap;
  const Layout* layout = nullptr;  // Null until the class statement has run.
  const Word* globals = nullptr;   // Null in a formula, until it needs its game.
  std::span<Word> own_globals;     // The same while the top level runs, and otherwise empty.
  OneCharacterText* ascii_texts;   // By their codes. They are permanent.
  Executor* executor = nullptr;
  bool is_native = false;
  std::vector<Word> arguments;           // Of the call that is about to be made: see calls.h.
  int nesting = 0;                       // See Nested, in objects.h.
  uint32_t long_set_moves = 0;           // See sets.cc.
  int64_t instances = int64_t{1} << 40;  // The next serial number. The top level counts from 0.
  std::unique_ptr<BigNumbers> big;       // Made when first needed, as is the next.
  std::shared_ptr<CallCache> cache;      // See call_cache.h.
  std::vector<Word> random_state;        // Of the module random, once the top level has used that.
};

// Throws if the question has been stopped.
[[gnu::cold]] ZERMELO_TOUCHES_NOTHING void Poll(const Runtime& runtime);

// An int or a set is held as a Word, or by native code as a machine integer: a signed one, or for a
// set, an unsigned one with a bit for each member from 0 up.
template <typename Representation>
inline constexpr bool kIsWord = std::is_same_v<Representation, Word>;

// Why native code gave up a call.
enum class Bail : uint32_t {
  kUnusual,  // An error, deep recursion or much garbage: the interpreter's business.
  kLongInt,
  kLargeSet,
  kEndless,  // In an array kernel.
};

// Throws Bailed. The interpreter never does.
[[noreturn, gnu::cold]] void BailOut(Bail why);

inline void BailUnless(bool holds, Bail why = Bail::kUnusual) {
  if (!holds) [[unlikely]] {
    BailOut(why);
  }
}

}  // namespace zermelo::rules
