// Checks assert, raise and try. An exception is only the name of its class, and a message.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

void CheckAssert(Checker& c, const Node& node);
void CheckRaise(Checker& c, const Node& node);
void CheckTry(Checker& c, const Node& node);

}  // namespace zermelo::rules::infer
