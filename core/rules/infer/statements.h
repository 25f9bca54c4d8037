// Checks statements, and follows which locals are sure to have a value.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

void CheckBlock(Checker& c, const Node& block);
void CheckStatement(Checker& c, const Node& node);

}  // namespace zermelo::rules::infer
