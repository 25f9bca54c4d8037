// What the compiler needs to know of a Function's registers.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/rules/ir/program.h"
#include "core/rules/native/writer.h"

namespace zermelo::rules {

struct RegisterUse {
  Form form = Form::kWord;
  size_t reads = 0;
  const Instruction* writer = nullptr;  // The last, if there is any.
};

std::vector<RegisterUse> AnalyzeRegisters(const Function& function);

std::span<const Register> ListOf(const Function& function, const Instruction& in);

// The registers that a kRoutine is given.
std::vector<Register> ArgumentsOf(const Instruction& in);

}  // namespace zermelo::rules
