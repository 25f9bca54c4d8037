// Checks the top level: parameters, classes, and the defaults of functions.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

void CheckTopLevel(Checker& c);

// A class or one of its fields, a def, an import, or `global` or `nonlocal`.
void CheckDeclaration(Checker& c, const Node& node);

// `name = call`, where that is param(...).
void DeclareParameter(Checker& c, const Node& name, const Node& call);

}  // namespace zermelo::rules::infer
