// Checks `=`, `+=` and the like, and unpacking.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

void CheckAssignment(Checker& c, const Node& node);
void CheckUpdate(Checker& c, const Node& node);
void Assign(Checker& c, const Node& target, const Value& value);

// Of a local or a global.
void AssignName(Checker& c, const Binding& name, const Value& value);

// A value for each of the targets.
Values Unpack(Checker& c, const Node& targets, const Value& value);

void CheckDelete(Checker& c, const Node& target);

// Refuses the plain case of changing a field's list. The rest are caught when they run.
void RefuseField(const Checker& c, const Value& list);

}  // namespace zermelo::rules::infer
