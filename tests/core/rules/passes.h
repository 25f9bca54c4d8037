// What the tests of single passes share.

#pragma once

#include <memory>
#include <string>

#include "core/rules/infer/infer.h"

namespace zermelo::rules {

// A game with the field n, `code`, and unless that has its own, a `moves` that has none.
inline std::string SmallGame(const std::string& code) {
  const bool has_moves = code.find("def moves(") != std::string::npos;
  return "class State:\n n: int = 3\n" + code + (has_moves ? "" : "\ndef moves(s): return []");
}

// A SmallGame, taken as far as its typed tree.
struct Inferred {
  explicit Inferred(const std::string& code)
      : file("my.game", SmallGame(code), Reason::kBadRules),
        names(Resolve(file, infer::Builtins())),
        typed(infer::InferGame({file, names}, budget, charge)) {}

  Budget budget;
  MemoryCharge charge{budget};
  Module file;
  Resolution names;
  std::unique_ptr<const infer::TypedProgram> typed;
};

}  // namespace zermelo::rules
