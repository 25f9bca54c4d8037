#include "core/values/numbers.h"

#include <cstdlib>

#include "core/base/integer.h"
#include "core/game/position.h"

namespace zermelo {
namespace {

size_t BitsOfFraction(const mpq_class& value) {
  return mpz_sizeinbase(value.get_den_mpz_t(), 2) - 1;
}

// For 0 <= low < high. On a grid that is finer than both ends, the simplest number is that with the
// most zeros at its end.
mpq_class SimplestFraction(const mpq_class& low, const mpq_class& high) {
  const size_t bits = std::max(BitsOfFraction(low), BitsOfFraction(high)) + 1;
  const mpz_class before = Floor(low << bits);
  const mpz_class last = Floor(high << bits) - 1;
  const mpz_class unlike = before ^ last;
  const size_t zeros = mpz_sizeinbase(unlike.get_mpz_t(), 2) - 1;
  return mpq_class(last >> zeros << zeros) >> bits;
}

}  // namespace

mpz_class Floor(const mpq_class& value) { return value.get_num() >> BitsOfFraction(value); }

Number Numbers::Of(const mpq_class& value) {
  const size_t bits = BitsOfFraction(value);
  if (bits <= kFractionBits) {
    const mpz_class fixed = value.get_num() << (kFractionBits + 1 - bits);
    if (abs(fixed) < kEnd) return Number{fixed.get_si()};
  }
  Position key = {bits};
  AppendInteger(Integer(value.get_num()), key);
  if (rare_.size() == rare_.capacity()) rare_.reserve(2 * rare_.size() + 1);
  const auto [id, is_new] = index_.Add(key);
  if (is_new) {
    rare_.push_back(value);
    digits_.Add(8 * key.size() + bits / 8 + 64);
  }
  return Number{int64_t{id} << 1 | 1};
}

mpq_class Numbers::ValueOf(Number number) const {
  const auto word = static_cast<int64_t>(number);
  return (word & 1) != 0 ? rare_[word >> 1] : mpq_class(mpq_class(word) >> (kFractionBits + 1));
}

Number Numbers::Sum(Number a, Number b) {
  if (AreFixed(a, b)) {
    const int64_t sum = static_cast<int64_t>(a) + static_cast<int64_t>(b);
    if (std::abs(sum) < kEnd) return Number{sum};
  }
  return Of(ValueOf(a) + ValueOf(b));
}

Number Numbers::SimplestBetween(std::optional<Number> low, std::optional<Number> high) {
  if (high && Sign(*high) <= 0) {
    return Negative(SimplestBetween(Negative(*high), low ? std::optional(Negative(*low)) : low));
  }
  if (!low || Sign(*low) < 0) return {};
  const mpq_class integer = Floor(ValueOf(*low)) + 1;
  if (!high || integer < ValueOf(*high)) return Of(integer);
  return Of(SimplestFraction(ValueOf(*low), ValueOf(*high)));
}

bool Numbers::IsSimpler(Number a, Number b) const {
  const mpq_class x = ValueOf(a);
  const mpq_class y = ValueOf(b);
  return x.get_den() != y.get_den() ? x.get_den() < y.get_den() : abs(x) < abs(y);
}

}  // namespace zermelo
