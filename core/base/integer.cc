#include "core/base/integer.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"

namespace zermelo {

Integer::Integer(mpz_class value) {
  if (value.fits_slong_p()) {
    small_ = value.get_si();
  } else {
    small_ = sgn(value);
    big_ = std::make_unique<mpz_class>(std::move(value));
  }
}

std::optional<Integer> Integer::Parse(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (digits.empty() || !std::ranges::all_of(digits, absl::ascii_isdigit)) return std::nullopt;
  return Integer(mpz_class(std::string(text), 10));
}

std::string Integer::ToString() const { return big_ ? big_->get_str() : std::to_string(small_); }

Integer Integer::BigSum(const Integer& a, const Integer& b) {
  return Integer(mpz_class(a.ToMpz() + b.ToMpz()));
}

Integer Integer::BigDifference(const Integer& a, const Integer& b) {
  return Integer(mpz_class(a.ToMpz() - b.ToMpz()));
}

int Integer::BigCompare(const Integer& a, const Integer& b) {
  if (a.big_ && b.big_) return cmp(*a.big_, *b.big_);
  return a.big_ ? a.sign() : -b.sign();
}

void Integer::CopyBig(const Integer& other) { big_ = std::make_unique<mpz_class>(*other.big_); }

size_t Integer::BigBytes() const {
  constexpr size_t kHeaderBytes = 64;  // The mpz_class, and the allocator's share of two blocks.
  return kHeaderBytes + mpz_size(big_->get_mpz_t()) * sizeof(mp_limb_t);
}

}  // namespace zermelo
