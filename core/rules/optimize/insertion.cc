#include "core/rules/optimize/insertion.h"

#include "core/rules/ir/operands.h"

namespace zermelo::rules {

void InsertBefore(Function& function, uint32_t at, uint32_t from, uint32_t to,
                  std::vector<Instruction> added) {
  for (uint32_t i = 0; i < function.code.size(); ++i) {
    Instruction& in = function.code[i];
    if (HasTarget(in.op) && (in.e > at || (in.e == at && i >= from && i <= to))) {
      in.e += static_cast<uint32_t>(added.size());
    }
  }
  for (Instruction& in : added) in.e += HasTarget(in.op) ? at : 0;
  function.code.insert(function.code.begin() + at, added.begin(), added.end());
  function.places.insert(function.places.begin() + at, added.size(), Place(function.places[at]));
}

}  // namespace zermelo::rules
