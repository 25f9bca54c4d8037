#pragma once

#include <memory>

#include "core/engines/sums/sum_theory.h"

namespace zermelo {

// For a sum in which the last move loses. Both must outlive it.
std::unique_ptr<SumTheory> NewMisereTheory(const Game& game, WorkLimit& work);

}  // namespace zermelo
