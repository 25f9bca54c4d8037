#include "core/rules/native/routines.h"

#include <algorithm>
#include <array>

namespace zermelo::rules {
namespace {

enum class Needs { kNothing, kMachineInts, kMachineSets };

// A letter for each form: int, set, object, word.
constexpr std::string_view kFormLetters = "isow";

struct Signature {
  Routine routine;
  std::string_view takes;
  std::string_view name;  // In the library, if it is there.
  char gives = 'w';
  Needs needs = Needs::kNothing;
};

using enum Routine;
using enum Needs;

// One that is not listed is given all four operands.
constexpr auto kSignatures = std::to_array<Signature>({
    {kPower, "ii", "power", 'i', kMachineInts},
    {kPowerMod, "iii"},
    {kGcd, "ii"},
    {kLcm, "ii"},
    {kIsqrt, "i"},
    {kComb, "ii"},
    {kFactorial, "i"},
    {kBitLength, "i", "bit_length", 'i', kMachineInts},
    {kBitCount, "i", "bit_count", 'i', kMachineInts},
    {kIsPrime, "i"},
    {kAppend, "ow", "append"},
    {kExtend, "oo"},
    {kRefill, "oo"},
    {kPop, "oi"},
    {kSetItem, "oiw", "set_item"},
    {kPut, "oiw", "put", 'o'},
    {kCopy, "oi", "copy", 'o'},
    {kCopy, "si", "copy_set", 'o', kMachineSets},
    {kConcat, "oo", "concat", 'o'},
    {kRepeat, "oi"},
    {kSlice, "owww", "slice", 'o'},
    {kSort, "ow", "sort", 'o'},
    {kFind, "ow", "find", 'i'},
    {kCount, "ow", "count", 'i'},
    {kUnpack, "oww", "check_unpacking"},
    {kRangeLength, "iii", "range_length", 'i', kMachineInts},
    {kRangeContains, "iiii", "range_contains", 'i', kMachineInts},
    {kRangeToList, "iii"},
    {kRangeItem, "iiii", "range_item", 'i', kMachineInts},
    {kSetOf, "w", "set_of", 's', kMachineSets},
    {kToSet, "o", "to_set", 's', kMachineSets},
    {kSetSize, "s", "set_size", 'i', kMachineSets},
    {kSetSum, "s", "set_sum", 'i', kMachineSets},
    {kSetContains, "sw", "set_contains", 'i', kMachineSets},
    {kUnion, "ss", "union", 's', kMachineSets},
    {kIntersection, "ss", "intersection", 's', kMachineSets},
    {kDifference, "ss", "difference", 's', kMachineSets},
    {kSymmetricDifference, "ss", "symmetric_difference", 's', kMachineSets},
    {kChr, "i"},
    {kOrd, "o"},
    {kParseInt, "oi"},
    {kFindText, "oo"},
    {kCountText, "oo"},
    {kJoin, "oo"},
    {kStr, "wii"},
    {kFormat, "wo"},
    {kStore, "wi"},
});

Form FormOf(char letter) { return static_cast<Form>(kFormLetters.find(letter)); }

bool Applies(const Signature& signature, std::span<const Value> arguments, Widths widths) {
  if (signature.name.empty()) return false;
  if (signature.needs == kMachineInts) return widths.int_bits != Widths::kAny;
  // Only the form of what is copied tells a set from a sequence.
  if (signature.routine == kCopy && arguments[0].form != FormOf(signature.takes[0])) return false;
  return signature.needs == kNothing || widths.set_bits != Widths::kAny;
}

}  // namespace

size_t ArityOf(Routine routine) {
  const auto* found = std::ranges::find(kSignatures, routine, &Signature::routine);
  return found == kSignatures.end() ? 4 : found->takes.size();
}

Value CallRoutine(Routine routine, std::span<const Value> arguments, Widths widths, Writer& out) {
  std::string list = fmt::format("ptr %context, i32 {}", static_cast<int>(routine));
  for (const Signature& signature : kSignatures) {
    if (signature.routine != routine || !Applies(signature, arguments, widths)) continue;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Form form = FormOf(signature.takes[i]);
      list += fmt::format(", {} {}", TypeOf(form), out.As(form, arguments[i]));
    }
    const Form gives = FormOf(signature.gives);
    return {gives, out.Let("call {} @{}({})", TypeOf(gives), signature.name, list)};
  }
  for (size_t i = 0; i < 4; ++i) {
    list += ", i64 " + (i < arguments.size() ? out.As(Form::kWord, arguments[i]) : "0");
  }
  return {Form::kWord, out.Let("call i64 @routine({})", list)};
}

}  // namespace zermelo::rules
