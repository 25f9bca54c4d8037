// The one source of the runtime's bitcode. Only Clang compiles it: see cmake/Bitcode.cmake.
//
// Each row of ir/routine.h and native/primitives.h that is inlined gets a function for each way of
// holding ints or sets. That is an instance of Export::Call, and a constant named export_NAME or
// export_NAME_WIDTH points to it. Its parameters are the context and then the arguments. A value
// of more than 64 bits is passed by address, and given through a last parameter, so that the JIT
// need not know how the platform would pass it. Each kernel has a constant too, export_NAMEJob.

#include <utility>

#include "core/kernels/kernels.h"
#include "core/rules/ir/routine.h"
#include "core/rules/native/hot/compiled_rules.h"
#include "core/rules/native/hot/labels.h"
#include "core/rules/native/hot/moves.h"
#include "core/rules/native/hot/points.h"
#include "core/rules/native/hot/short_lists.h"
#include "core/rules/native/primitives.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/hot/pack_fields.h"
#include "core/rules/runtime/hot/signature.h"
#include "core/rules/runtime/hot/texts.h"

namespace zermelo::rules {
namespace {

// Stands for a pointer or a reference to anything.
struct Address {
  template <typename T>
  operator T*() const {  // NOLINT(google-explicit-constructor): that is its job.
    return static_cast<T*>(address);
  }
  operator const FieldLayout&() const {  // NOLINT(google-explicit-constructor): likewise.
    return *static_cast<const FieldLayout*>(address);
  }

  void* address;
};

// How a value with this letter is passed, where `Held` is the function's Int or Set.
template <char kLetter, typename Held>
struct Passing {
  static constexpr bool kIsHeld = kLetter == 'i' || kLetter == 's';
  static constexpr bool kIsWide = kIsHeld && sizeof(Held) > 8;
  static constexpr bool kIsAddress = kLetter == 'o' || kLetter == 'p' || kIsWide;
  using Type =
      std::conditional_t<kIsAddress, void*, std::conditional_t<kLetter == 'b', bool, Word>>;

  static decltype(auto) Take(Type passed) {
    if constexpr (kIsWide) {
      return Held{*static_cast<const Held*>(passed)};
    } else if constexpr (kIsHeld) {
      return static_cast<Held>(passed);
    } else if constexpr (kLetter == 'o') {
      return *static_cast<Object*>(passed);
    } else if constexpr (kLetter == 'p') {
      return Address{passed};
    } else if constexpr (kLetter == 'n') {
      return static_cast<int64_t>(passed);
    } else {
      return Type{passed};
    }
  }
};

template <Signature kSignature, typename Held, typename Caller,
          typename = std::make_index_sequence<kSignature.kArity>>
struct Export;

template <Signature kSignature, typename Held, typename Caller, size_t... kIndex>
struct Export<kSignature, Held, Caller, std::index_sequence<kIndex...>> {
  template <size_t kAt>
  using Argument = Passing<kSignature.letters[kAt], Held>;
  using Result = Passing<kSignature.result(), Held>;

  static auto Call(HotContext& context, Argument<kIndex>::Type... arguments) {
    const auto call = [&]() -> decltype(auto) {
      return Caller()(context, Argument<kIndex>::Take(arguments)...);
    };
    if constexpr (kSignature.result() == 'v') {
      call();
    } else if constexpr (kSignature.result() == 'o') {
      return &call();
    } else if constexpr (kSignature.result() == 'p') {
      return static_cast<const void*>(call());
    } else {
      return static_cast<Result::Type>(call());
    }
  }

  static void CallWide(HotContext& context, Argument<kIndex>::Type... arguments, Held* result) {
    *result = Caller()(context, Argument<kIndex>::Take(arguments)...);
  }

  static constexpr auto Function() {
    if constexpr (Result::kIsWide) {
      return CallWide;
    } else {
      return Call;
    }
  }
};

template <typename Job, typename Rules>
void RunJob(HotContext& context, Job& job) {
  Rules rules(context);
  job.Run(rules);
}

template <int kBits>
using Mask = unsigned _BitInt(kBits);

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names of templates and types.
#define ZERMELO_EXPORT(symbol, signature, Held, ...) \
  extern "C" constexpr auto export_##symbol =        \
      Export<signature, Held, decltype(ZERMELO_CALLER(__VA_ARGS__))>::Function();
#define ZERMELO_CALL(name, signature)
#define ZERMELO_INLINE(name, signature) ZERMELO_EXPORT(name, signature, Word, name)
#define ZERMELO_HELD(name, signature, width, Held) \
  ZERMELO_EXPORT(name##_##width, signature, Held, name<Held>)
#define ZERMELO_INT(name, signature)         \
  ZERMELO_HELD(name, signature, 0, Word)     \
  ZERMELO_HELD(name, signature, 64, int64_t) \
  ZERMELO_HELD(name, signature, 128, __int128_t)
#define ZERMELO_SET(name, signature)            \
  ZERMELO_HELD(name, signature, 0, Word)        \
  ZERMELO_HELD(name, signature, 64, Mask<64>)   \
  ZERMELO_HELD(name, signature, 128, Mask<128>) \
  ZERMELO_HELD(name, signature, 256, Mask<256>) \
  ZERMELO_HELD(name, signature, 512, Mask<512>)
#define ZERMELO_KERNEL(name) \
  extern "C" constexpr auto export_##name##Job = RunJob<name##Job, CompiledRules>;
#define ZERMELO_ARRAY_KERNEL(name) \
  extern "C" constexpr auto export_##name##Job = RunJob<name##Job, CompiledArrayRules>;
// NOLINTEND(bugprone-macro-parentheses)

ZERMELO_ROUTINES(ZERMELO_CALL, ZERMELO_INLINE, ZERMELO_INT, ZERMELO_SET)
ZERMELO_PRIMITIVES(ZERMELO_INLINE, ZERMELO_INT, ZERMELO_SET)
ZERMELO_KERNELS(ZERMELO_KERNEL)
ZERMELO_ARRAY_KERNELS(ZERMELO_ARRAY_KERNEL)

extern "C" constexpr size_t size_of_context = sizeof(HotContext);
extern "C" constexpr size_t size_of_field_layout = sizeof(FieldLayout);

// The JIT puts these in place of OpaqueClear and OpaqueAllocate.
extern "C" void zermelo_clear(Heap& heap) { heap.Clear(); }
extern "C" Word* zermelo_allocate(Heap& heap, size_t items) { return heap.Allocate(items); }

}  // namespace zermelo::rules
