#include "core/rules/optimize/effects.h"

#include "core/rules/ir/operands.h"

namespace zermelo::rules {
namespace {

Effect EffectOfRoutine(Routine routine) {
  using enum Routine;
  switch (routine) {
    case kBitLength:
    case kBitCount:
    case kBoolToInt:
    case kGcd:
    case kCopy:
    case kFind:
    case kHas:
    case kCharacter:
    case kOnlyCode:
    case kCount:
    case kSetOf:
    case kToSet:
    case kSetSize:
    case kSetSum:
    case kSetContains:
    case kUnion:
    case kIntersection:
    case kDifference:
    case kSymmetricDifference:
    case kFindText:
    case kCountText:
      return Effect::kNothing;
    case kPower:
    case kPowerMod:
    case kLcm:
    case kIsqrt:
    case kComb:
    case kFactorial:
    case kPut:
    case kConcat:
    case kRepeat:
    case kSlice:
    case kSplice:
    case kUnpack:
    case kRangeLength:
    case kRangeContains:
    case kRangeToList:
    case kRangeItem:
    case kChr:
    case kOrd:
    case kParseInt:
    case kJoin:
    case kGoesAgain:
    case kOpposite:
      return Effect::kFails;
    default:
      return Effect::kAnything;
  }
}

}  // namespace

Effect EffectOf(const Instruction& in) {
  switch (in.op) {
    case Op::kCopy:
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor:
    case Op::kMember:
    case Op::kLength:
    case Op::kPackedItems:
    case Op::kPackedRank:
    case Op::kNewObject:
    case Op::kClosure:
      return Effect::kNothing;
    case Op::kItem:
    case Op::kGlobal:
      return Effect::kFails;
    case Op::kRoutine:
      return EffectOfRoutine(in.routine);
    default:
      return IsArithmetic(in.op) ? Effect::kFails : Effect::kAnything;
  }
}

}  // namespace zermelo::rules
