#pragma once

#include <gmp.h>

#include <cstddef>

namespace zermelo {

// Numbers of up to about this many limbs are tested in registers, several times faster than by GMP.
inline constexpr size_t kMostQuickLimbs = 4;

// The Baillie-PSW test, which no composite number below 2^64 passes, and no larger one is known to.
// `n` must be odd and above 2^16.
bool PassesBailliePsw(mpz_srcptr n);

}  // namespace zermelo
