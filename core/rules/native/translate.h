// Turns a game's Program into LLVM IR.

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/kernels/kernel.h"
#include "core/rules/native/context.h"
#include "core/rules/native/jit.h"
#include "core/rules/native/point_writer.h"
#include "core/rules/native/widths.h"

namespace zermelo::rules {

// Rules with their parameters bound.
struct BoundRules {
  const Program& program;
  const Layout& layout;
  std::span<const Word> globals;
  std::span<const Word> kept_functions;  // The function values that the globals lead to.
};

// What is small enough to compile. The rest stays with the interpreter.
struct Selection {
  std::vector<Entry> entries;
  size_t weight = 0;     // Roughly, in simple instructions.
  bool is_whole = true;  // A kernel needs them all.
};
Selection Select(const BoundRules& rules);

// What a module is for. With neither a kernel nor an array, it defines an EntryFunction for each of
// `entries`. Otherwise it defines a KernelFunction, and makes no labels.
struct ModuleSpec {
  bool has_kernel() const { return kernel || array != nullptr; }
  // If not, they are read from the context as they are needed.
  bool binds_globals() const { return array == nullptr || !array->is_shared; }

  // How its code packs positions. Only the rules' own layout says what a field may hold.
  const Layout& PackingOf(const BoundRules& rules) const {
    const bool is_usual = array == nullptr && widths.lists == Widths::Lists::kUsualShapes;
    return is_usual ? rules.layout.with_usual_shapes() : rules.layout;
  }

  std::vector<Entry> entries;
  Widths widths;
  std::optional<Kernel> kernel;
  const ArraySpec* array = nullptr;
};

// The module holds addresses of the rules' objects, which only running it follows.
ModuleText Translate(const BoundRules& rules, const ModuleSpec& spec);

}  // namespace zermelo::rules
