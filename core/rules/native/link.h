// Links the runtime's bitcode into a module that the JIT is about to compile.

#pragma once

#include "core/rules/native/llvm.h"

namespace zermelo::rules {

// Gives a body to each function that `module` declares by its name in hot/exports.cc, and marks it
// to be inlined. Nothing else of the runtime is read. Throws std::runtime_error if one is missing
// or has another type.
void LinkRuntime(LLVMModuleRef module);

// For a kernel's module, once the runtime has been inlined: marks the rules to be inlined into the
// kernel. If they `fail_cheaply`, they give kUnset where their own code would have thrown.
void LinkRulesToKernel(LLVMModuleRef module, bool fail_cheaply);

// Once the module has been optimised, makes its allocations ready to be inlined too.
void RevealAllocation(LLVMModuleRef module);

}  // namespace zermelo::rules
