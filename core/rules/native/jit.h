#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "core/rules/native/context.h"

struct LLVMOrcOpaqueLLJIT;

namespace zermelo::rules {

// A module from Translate. It holds nothing of the game.
struct ModuleText {
  enum class Kind { kEntries, kKernel, kArrayKernel };

  std::string text;
  Kind kind = Kind::kEntries;
  std::vector<Entry> entries;
};

// A module compiled for this processor. The code lasts as long as this does.
class MachineCode {
 public:
  // Cannot be interrupted. Throws std::runtime_error if LLVM fails.
  explicit MachineCode(const ModuleText& module);

  // Each is null unless the module has it.
  EntryFunction function(Entry entry) const { return functions_[static_cast<size_t>(entry)]; }

  KernelFunction kernel() const { return kernel_; }
  DispatchFunction dispatch() const { return dispatch_; }

 private:
  std::shared_ptr<LLVMOrcOpaqueLLJIT> jit_;
  std::array<EntryFunction, kEntryNames.size()> functions_{};
  KernelFunction kernel_ = nullptr;
  DispatchFunction dispatch_ = nullptr;
};

}  // namespace zermelo::rules
