// A rules file behind the interfaces of core/game/coordinates.h.

#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/game/coordinates.h"
#include "core/rules/native/native_code.h"

namespace zermelo::rules {

// The array kernels that all the games of one definition share. Thread-safe.
class SharedKernels {
 public:
  // `key` says all that the module depends on.
  std::shared_ptr<Compilation> FindOrStart(const std::string& key,
                                           absl::FunctionRef<ModuleText()> translate);

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Compilation>> kernels_;
};

// As Game::NewCoordinates. All but `sample` must outlive them.
std::unique_ptr<Coordinates> NewRulesCoordinates(const BoundRules& rules, NativeCode& code,
                                                 SharedKernels& shared, const MoveList& sample,
                                                 Budget& budget);

}  // namespace zermelo::rules
