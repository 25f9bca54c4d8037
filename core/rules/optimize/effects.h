#pragma once

#include "core/rules/ir/program.h"

namespace zermelo::rules {

// What an instruction may do besides setting its result. Running out of memory does not count.
enum class Effect : uint8_t {
  kNothing,
  kFails,  // In these two it changes no object, and keeps no hold of the object in `b`.
  kAnything,
};

Effect EffectOf(const Instruction& in);

}  // namespace zermelo::rules
