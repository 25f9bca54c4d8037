// The module random. For an int seed it gives the numbers that CPython 3.11 does, so each function
// must draw just as many bits, in the same order.
//
// Rules stay functions of the position, since a generator must have a seed, and those of the top
// level, the module's own among them, cannot be used during play.

#include <fmt/core.h>
#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/budget.h"
#include "core/rules/limits.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/numbers/mersenne_twister.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/operators.h"
#include "core/rules/syntax/chance.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {
namespace random_functions {

// Without `self`. They must be read before any of the rules' code runs.
using Arguments = Builtin::Arguments;

[[noreturn]] void FailValue(const std::string& message) {
  throw Fault::Raised("ValueError", message);
}

uint32_t Draw(MersenneTwister& twister) {
  if (twister.has_seed()) return twister.Next();
  throw Fault(fmt::format(
      "{}. For a fixed deal give a seed, as in random.Random(7) or random.seed(7)", kNoChance));
}

// The lowest bits are drawn first.
Word DrawBits(Runtime& runtime, MersenneTwister& twister, size_t count) {
  const auto piece = [&](size_t from) -> uint32_t {
    return from < count ? Draw(twister) >> (32 - std::min<size_t>(32, count - from)) : 0;
  };
  runtime.budget.Poll();
  if (count <= 32) return Small(piece(0));
  std::vector<uint32_t> pieces;
  for (size_t from = 0; from < count; from += 32) pieces.push_back(piece(from));
  mpz_class number;
  mpz_import(number.get_mpz_t(), pieces.size(), -1, sizeof(uint32_t), 0, 0, pieces.data());
  return FromMpz(runtime.heap, number.get_mpz_t());
}

// REQUIRES: `end` is a positive int.
Word DrawBelow(Runtime& runtime, MersenneTwister& twister, Word end) {
  const size_t bits = Mpz(end).bits();
  while (true) {
    if (const Word drawn = DrawBits(runtime, twister, bits); IntLess(drawn, end)) return drawn;
  }
}

// A multiple of 2^-53, below 1.
double DrawFraction(MersenneTwister& twister) {
  const uint64_t high = Draw(twister) >> 5;
  return std::ldexp(static_cast<double>(high << 26 | Draw(twister) >> 6), -53);
}

Word DrawFromRange(Runtime& runtime, MersenneTwister& twister, Word start, Word stop, Word step) {
  if (step == Small(0)) FailValue("the step of randrange cannot be zero");
  const Word length = RangeLength(runtime, start, stop, step);
  if (length == Small(0)) FailValue("the range to draw from is empty");
  return Add(runtime, start, Multiply(runtime, step, DrawBelow(runtime, twister, length)));
}

Word Apply(Runtime& runtime, Operator operation, Word a, Word b) {
  return Operate(runtime, static_cast<int64_t>(operation), a, b);
}

Object& RunningTotals(Runtime& runtime, Word iterable) {
  Object& totals = ListOfItems(runtime, iterable);
  for (size_t i = 1; i < totals.size; ++i)
    totals.items[i] = Apply(runtime, Operator::kAdd, totals.items[i - 1], totals.items[i]);
  return totals;
}

// The index of the first total that is above `point`, or else of the last.
Word IndexAmongTotals(Runtime& runtime, const Object& totals, Word point) {
  int64_t low = 0;
  for (int64_t high = int64_t{totals.size} - 1; low < high;) {
    const int64_t middle = (low + high) / 2;
    if (Less(runtime, point, totals.items[middle])) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return Small(low);
}

Object& NewList(Runtime& runtime) { return runtime.heap.New(Object::Kind::kList, 0); }

// A list of `count` different ints below `end`. If that is a large share, they are taken from a
// pool whose gaps are filled from its end. Otherwise a repeat is drawn again.
Object& DrawDistinct(Runtime& runtime, MersenneTwister& twister, Word end, int64_t count) {
  if (count < 0 || IntLess(end, Small(count)))
    FailValue("the size of a sample must be from 0 to that of its population");
  CheckItemCount(count);
  int64_t power = count > 5 ? 1 : 0;
  while (power > 0 && power < 3 * count) power *= 4;
  const bool uses_pool = !IntLess(Small(21 + power), end);
  Object& drawn = NewList(runtime);
  const Word replaced = NewDict(runtime);  // By each int that was drawn, what now has its place.
  const auto held_at = [&](Word place) {
    const Word other = DictFind(runtime, replaced, place);
    return other == kUnset ? place : other;
  };
  while (std::cmp_less(drawn.size, count)) {
    const Word left = uses_pool ? Subtract(runtime, end, Small(drawn.size)) : end;
    const Word place = DrawBelow(runtime, twister, left);
    if (!uses_pool && DictFind(runtime, replaced, place) != kUnset) continue;
    Append(runtime, drawn, held_at(place));
    DictPut(runtime, replaced, place, held_at(Subtract(runtime, left, Small(1))));
  }
  return drawn;
}

Word Seed(Runtime& runtime, MersenneTwister& twister, Arguments in) {
  if (NoneIfLeftOut(in[0]) == kNone) {
    twister.ForgetSeed();
    return kNone;
  }
  const Word plain = Plain(runtime, in[0]);
  if (!IsInt(plain)) FailType(runtime, "a seed", "an int", in[0]);
  const Mpz seed(plain);
  std::vector<uint32_t> key(std::max<size_t>(1, (seed.bits() + 31) / 32));
  mpz_export(key.data(), nullptr, -1, sizeof(uint32_t), 0, 0, seed.get());
  twister.Seed(key);
  return kNone;
}

Word RandomFloat(Runtime& runtime, MersenneTwister& twister, Arguments /*in*/) {
  return NewFloat(runtime, DrawFraction(twister));
}

Word Uniform(Runtime& runtime, MersenneTwister& twister, Arguments in) {
  const Word low = in[0];
  const Word width = Apply(runtime, Operator::kSubtract, in[1], low);
  const Word share = NewFloat(runtime, DrawFraction(twister));
  return Apply(runtime, Operator::kAdd, low, Apply(runtime, Operator::kMultiply, width, share));
}

Word GetRandBits(Runtime& runtime, MersenneTwister& twister, Arguments in) {
  const int64_t count = Saturate(ExpectInt(runtime, in[0], "the number of bits"));
  if (count < 0) FailValue("the number of bits cannot be negative");
  if (std::cmp_greater(count, kMostIntegerBits)) {
    throw Fault(fmt::format("this would pass the limit of {} bits in an integer", kMostIntegerBits),
                Reason::kLimitPassed);
  }
  return DrawBits(runtime, twister, count);
}

Word RandRange(Runtime& runtime, MersenneTwister& twister, Arguments in) {
  constexpr std::string_view kWhat = "each argument of randrange";
  const Word first = ExpectInt(runtime, in[0], kWhat);
  const Word step = in[2] == kUnset ? Small(1) : ExpectInt(runtime, in[2], kWhat);
  if (NoneIfLeftOut(in[1]) != kNone)
    return DrawFromRange(runtime, twister, first, ExpectInt(runtime, in[1], kWhat), step);
  if (step != Small(1)) throw Fault("randrange needs a stop to go with its step");
  return DrawFromRange(runtime, twister, Small(0), first, step);
}

Word RandInt(Runtime& runtime, MersenneTwister& twister, Arguments in) {
  constexpr std::string_view kWhat = "each argument of randint";
  const Word low = ExpectInt(runtime, in[0], kWhat);
  const Word stop = Add(runtime, ExpectInt(runtime, in[1], kWhat), Small(1));
  return DrawFromRange(runtime, twister, low, stop, Small(1));
}

[[noreturn]] void FailEmpty() {
  throw Fault::Raised("IndexError", "there are no items to choose from");
}

Word Choice(Runtime& runtime, MersenneTwister& twister, Arguments in) {
  const Word items = in[0];
  const Word length = LengthOf(runtime, items);
  if (length == Small(0)) FailEmpty();
  return Subscript(runtime, items, DrawBelow(runtime, twister, length));
}

// The running totals of the weights of so many items, or null if there are none.
const Object* TotalsOfWeights(Runtime& runtime, Word weights, Word totals, Word length) {
  if (weights == kNone && totals == kNone) return nullptr;
  if (weights != kNone && totals != kNone)
    throw Fault("choices takes weights or cum_weights, but not both");
  const Object& found =
      weights != kNone ? RunningTotals(runtime, weights) : ListOfItems(runtime, totals);
  if (Small(found.size) != length) FailValue("there must be one weight for each item");
  if (found.size == 0) FailEmpty();
  return &found;
}

Word Choices(Runtime& runtime, MersenneTwister& twister, Arguments in) {
  const Word items = in[0];
  const Word weights = NoneIfLeftOut(in[1]);
  const Word given_totals = NoneIfLeftOut(in[2]);
  const int64_t count = in[3] == kUnset ? 1 : Saturate(ExpectInt(runtime, in[3], "k"));
  const Word length = LengthOf(runtime, items);
  const Object* totals = TotalsOfWeights(runtime, weights, given_totals, length);
  const Word whole = totals == nullptr ? length : Plain(runtime, totals->span().back());
  if (!IsNumber(whole)) FailType(runtime, "a weight", "a number", whole);
  const double scale = ToDouble(whole);
  if (totals != nullptr && (scale <= 0 || !std::isfinite(scale)))
    FailValue("the sum of the weights must be positive and finite");
  Object& chosen = NewList(runtime);
  while (std::cmp_less(chosen.size, count)) {
    runtime.budget.Poll();
    const double point = DrawFraction(twister) * scale;
    const Word index = totals == nullptr
                           ? WholeOrSelf(runtime, NewFloat(runtime, std::floor(point)))
                           : IndexAmongTotals(runtime, *totals, NewFloat(runtime, point));
    Append(runtime, chosen, Subscript(runtime, items, index));
  }
  return WordOf(chosen);
}

Word Shuffle(Runtime& runtime, MersenneTwister& twister, Arguments in) {
  const Word items = in[0];
  for (int64_t last = Saturate(LengthOf(runtime, items)) - 1; last > 0; --last) {
    const Word place = DrawBelow(runtime, twister, Add(runtime, Small(last), Small(1)));
    const Word drawn = Subscript(runtime, items, place);
    const Word displaced = Subscript(runtime, items, Small(last));
    SetSubscript(runtime, items, Small(last), drawn);
    SetSubscript(runtime, items, place, displaced);
  }
  return kNone;
}

Word Sample(Runtime& runtime, MersenneTwister& twister, Arguments in) {
  const Word items = in[0];
  const int64_t count = Saturate(ExpectInt(runtime, in[1], "the size of a sample"));
  const Word counts = NoneIfLeftOut(in[2]);
  if (IsSet(items) || IsDict(items) || IsDictView(items))
    throw Fault("a sample is drawn from a sequence; write sorted(...) around a set or a dict");
  Word end = LengthOf(runtime, items);
  const Object* totals = TotalsOfWeights(runtime, counts, kNone, end);
  if (totals != nullptr) {
    end = ExpectInt(runtime, totals->span().back(), "each count");
    if (!IntLess(Small(0), end)) FailValue("the sum of the counts must be positive");
  }
  Object& chosen = DrawDistinct(runtime, twister, end, count);
  for (Word& item : chosen.span()) {
    item = Subscript(runtime, items,
                     totals == nullptr ? item : IndexAmongTotals(runtime, *totals, item));
  }
  return WordOf(chosen);
}

[[noreturn]] void FailInPlay() {
  throw Fault(
      fmt::format("{}. Draw from this generator at the top level, or make a random.Random(seed) "
                  "where it is used",
                  kNoChance));
}

using Method = Word (*)(Runtime&, MersenneTwister&, Arguments);

template <Method kMethod>
Word OfSelf(Runtime& runtime, Arguments in) {
  if (ObjectOf(in[0]).access != Object::Access::kWritable) FailInPlay();
  MersenneTwister twister(ItemsOf(in[0]));
  return kMethod(runtime, twister, in.subspan(1));
}

template <Method kMethod>
Word OfModule(Runtime& runtime, Arguments in) {
  if (runtime.own_globals.empty()) FailInPlay();
  runtime.random_state.resize(MersenneTwister::kStateWords, kNone);
  MersenneTwister twister(runtime.random_state);
  return kMethod(runtime, twister, in);
}

Word NewRandom(Runtime& runtime, Arguments in) {
  Object& random = runtime.heap.New(Object::Kind::kRecord, MersenneTwister::kStateWords);
  random.subclass = Class::kRandom;
  std::ranges::fill(random.span(), kNone);
  MersenneTwister twister(random.span());
  Seed(runtime, twister, in);
  return WordOf(random);
}

constexpr auto kTable = std::to_array<Builtin>({
    {"Random", "x?", NewRandom},
    {"Random.seed", "self, a?", OfSelf<Seed>},
    {"Random.random", "self", OfSelf<RandomFloat>},
    {"Random.uniform", "self, a, b", OfSelf<Uniform>},
    {"Random.getrandbits", "self, k", OfSelf<GetRandBits>},
    {"Random.randrange", "self, start, stop?, step?", OfSelf<RandRange>},
    {"Random.randint", "self, a, b", OfSelf<RandInt>},
    {"Random.choice", "self, seq", OfSelf<Choice>},
    {"Random.choices", "self, population, weights?, *, cum_weights?, k?", OfSelf<Choices>},
    {"Random.shuffle", "self, x", OfSelf<Shuffle>},
    {"Random.sample", "self, population, k, *, counts?", OfSelf<Sample>},

    {"_random_seed", "a?", OfModule<Seed>},
    {"_random_random", "", OfModule<RandomFloat>},
    {"_random_uniform", "a, b", OfModule<Uniform>},
    {"_random_getrandbits", "k", OfModule<GetRandBits>, Kind::kInt},
    {"_random_randrange", "start, stop?, step?", OfModule<RandRange>, Kind::kInt},
    {"_random_randint", "a, b", OfModule<RandInt>, Kind::kInt},
    {"_random_choice", "seq", OfModule<Choice>},
    {"_random_choices", "population, weights?, *, cum_weights?, k?", OfModule<Choices>},
    {"_random_shuffle", "x", OfModule<Shuffle>},
    {"_random_sample", "population, k, *, counts?", OfModule<Sample>},
});

}  // namespace random_functions
}  // namespace

std::span<const Builtin> RandomFunctions() { return random_functions::kTable; }

}  // namespace zermelo::rules
