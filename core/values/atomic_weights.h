#pragma once

#include <cstdint>
#include <optional>

#include "core/values/forms.h"

namespace zermelo {

// Finds how many ups an all-small game is worth, and remembers that. A game is all-small if in each
// of its positions both players can move, or neither. The weight is itself a game, and that of a
// sum is the sum of the weights. Not thread-safe.
class AtomicWeights {
 public:
  // `forms` must outlive it.
  explicit AtomicWeights(Forms& forms) : forms_(forms), known_(forms.store().budget()) {}

  // Nothing unless the canonical form is all-small.
  std::optional<Form> Of(Form form);

 private:
  struct Entry {
    std::optional<Form> weight;
    uint32_t remote_star = 0;  // Larger than any nimber among its positions.
  };

  Entry FromOptions(Form form);
  Form FurthestInteger(const FormList& bounds, int side);

  Forms& forms_;
  FormMap<Entry> known_;
};

}  // namespace zermelo
