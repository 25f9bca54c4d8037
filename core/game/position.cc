#include "core/game/position.h"

#include <cstdlib>
#include <utility>

// A small integer is one word:   | value           |0|
// Any other is a header, and     | ±count of limbs |1|  then the limbs, lowest first.

namespace zermelo {

void AppendInteger(const Integer& value, Position& words) {
  if (value.is_small() && (value.small() << 1 >> 1) == value.small()) {
    words.push_back(value.small() << 1);
    return;
  }
  const mpz_class number = value.ToMpz();
  const auto count = static_cast<int64_t>(mpz_size(number.get_mpz_t()));
  const mp_limb_t* limbs = mpz_limbs_read(number.get_mpz_t());
  words.push_back(count * value.sign() << 1 | 1);
  words.insert(words.end(), limbs, limbs + count);
}

Integer TakeBigInteger(Words& words) {
  const int64_t head = static_cast<int64_t>(words[0]) >> 1;
  words = words.subspan(1);
  mpz_t view;
  mpz_class number(mpz_roinit_n(view, words.data(), head));
  words = words.subspan(std::abs(head));
  return Integer(std::move(number));
}

}  // namespace zermelo
