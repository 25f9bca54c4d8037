#include "core/rules/runtime/numbers/number_conversion.h"

#include <cmath>
#include <cstdint>

#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"

namespace zermelo::rules {

Word TruncateToInt(Runtime& runtime, double number) {
  if (std::abs(number) < 0x1p62) return Small(static_cast<int64_t>(number));
  if (std::isfinite(number)) return FromMpz(runtime.heap, mpz_class(number).get_mpz_t());
  throw Fault(std::isnan(number) ? "no int stands for nan" : "no int stands for infinity");
}

Word ExpectIndex(Runtime& runtime, Word value, std::string_view what) {
  if (IsInt(value)) return value;
  const Word index = CallSpecial(runtime, value, "__index__");
  if (index == kUnset) return ExpectInt(runtime, value, what);
  return ExpectInt(runtime, index, "the result of __index__");
}

Word ExpectNumber(Runtime& runtime, Word value, std::string_view what) {
  if (IsNumber(value)) return value;
  if (const Word plain = Plain(runtime, value); IsNumber(plain)) return plain;
  if (const Word number = CallSpecial(runtime, value, "__float__"); number != kUnset) {
    if (!IsFloat(number)) FailType(runtime, "the result of __float__", "a float", number);
    return number;
  }
  if (FindSpecial(runtime, value, "__index__") == kUnset)
    FailType(runtime, what, "a number", value);
  return ExpectIndex(runtime, value, what);
}

Word NumberAsInt(Runtime& runtime, Word value, std::string_view what) {
  if (IsInt(value)) return value;
  if (IsFloat(value)) return TruncateToInt(runtime, FloatValue(value));
  if (IsFraction(value)) return RoundFraction(runtime, value, std::trunc);
  const Word number = CallSpecial(runtime, value, "__int__");
  if (number != kUnset) return ExpectInt(runtime, number, "the result of __int__");
  if (!IsInt(Plain(runtime, value)) && FindSpecial(runtime, value, "__index__") == kUnset) {
    FailType(runtime, what, "a number", value);
  }
  return ExpectIndex(runtime, value, what);
}

}  // namespace zermelo::rules
