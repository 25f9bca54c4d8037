#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>

#include "core/rules/native/context.h"

struct LLVMOrcOpaqueLLJIT;

namespace zermelo::rules {

// A module from Translate, compiled for this processor. The code lasts as long as this does.
class MachineCode {
 public:
  // Cannot be interrupted. Throws std::runtime_error if LLVM fails.
  MachineCode(const std::string& module, std::span<const Entry> entries);

  // Null unless it is one of `entries`.
  EntryFunction function(Entry entry) const { return functions_[static_cast<size_t>(entry)]; }

  DispatchFunction dispatch() const { return dispatch_; }

 private:
  std::shared_ptr<LLVMOrcOpaqueLLJIT> jit_;
  std::array<EntryFunction, kEntryNames.size()> functions_{};
  DispatchFunction dispatch_ = nullptr;
};

}  // namespace zermelo::rules
