// Finds tests that can never hold, or always do. Python accepts
// them all, and the answer would be to another question.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// For what depends on types, which may yet widen.
void NoteSlip(Checker& c, std::string cause);

// `value` is about to be tested for its truth.
void CheckTruthVaries(Checker& c, const Value& value);

// `x == 1 or 2` does not compare x with 2.
void CheckSidesAreTests(Checker& c, const Node& logic);

// An outcome never equals a number.
void CheckComparable(Checker& c, const Type& a, const Type& b);
void CheckComparedNames(Checker& c, const Node& a, const std::string& relation, const Node& b);

// Catches the plain cases of a list against a tuple. The rest are caught when they run.
void CheckSequenceKinds(Checker& c, const Value& a, const std::string& relation, const Value& b);

}  // namespace zermelo::rules::infer
