// What checked rules become. docs/rules-internals.md explains the design.

#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/rules/ir/parameters.h"
#include "core/rules/ir/program_info.h"
#include "core/rules/ir/routine.h"
#include "core/rules/ir/shape.h"
#include "core/rules/ir/word.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {

using Register = uint32_t;

// a to e are registers, unless they are said to be something else. "The list" is the d registers
// at Function::lists[c], and "goto" leads to the instruction with index e.
enum class Op : uint8_t {
  kCopy,  // a = b

  kAdd,  // a = b + c, for ints of any size, as are the next nine.
  kSubtract,
  kMultiply,
  kDivide,
  kModulo,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,

  kJump,           // goto, forwards or to resume a generator
  kLoop,           // goto, after polling and collecting garbage: every cycle has one
  kJumpIfLess,     // if b < c goto, for any totally ordered type
  kJumpIfAtMost,   // if b <= c goto
  kJumpIfEqual,    // if b == c goto, for any type, as Equal has it in runtime/hot/compare.h
  kJumpIfUnequal,  // if b != c goto
  kJumpIfTrue,     // if b goto, for any type
  kJumpIfFalse,    // if not b goto

  kNext,    // a = the next item of the sequence or set b, or goto. Advances the index c, or uses up
            // b.
  kItem,    // a = b[c], as Python indexes. A string gives a code point.
  kMember,  // a = the item of b with the constant index c, which exists. A list must be frozen.
  kLength,  // a = len(b), for a sequence
  // Only for native code: a = the bits of the d items of the field b from index c on, all three
  // being constants. See ListField, in optimize/specialize.h.
  kPackedItems,
  kPackedRank,  // Likewise: a = the bits of the character b in the constant field c, or -1

  kNewObject,  // a = a new object of the constant ObjectForm b, holding the list

  kRoutine,     // a = routine(b, c, d, e), where those that it does not take are kUnset
  kGlobal,      // a = the global in the constant slot b; fails with the string c if it is unset
  kSetGlobal,   // the global in the constant slot b = c
  kFailIfSame,  // if b is the very Word c, fail with the string d
  kFail,        // fail with the string b and the constant Reason c, as the exception named by d

  kCall,       // a = the function with the constant index b, called with the list
  kClosure,    // a = a kFunction for the function with the constant index b, holding the list
  kCallValue,  // a = the result of the call that the list describes: see PrepareCall
  kReturn,     // return b
  kStart,      // a = a coroutine of the function with the constant index b, given the list
  kResume,     // a = what the coroutine c yields next, or kUnset once it has returned that
  kYield,      // suspend, yielding b

  // These call the Environment.
  kInput,     // a = the parameter or outside variable with the constant index b, or else c
  kNeedGame,  // a formula is about to use its file's top level
  kDeclare,   // the class statement has set the globals of its fields
  kPart,      // the next move leaves a part with the listed fields
  kMove,      // a move: see Environment::Move. Returns from the function if no more are wanted.

  // Only for array kernels: the next three moves, with nothing but their parts between them, are
  // the first, the second and the last of b moves whose operands form arithmetic progressions.
  kProgression,
};

// As the `d` of an instruction from kAdd to kModulo: a machine's own is enough, as nothing
// overflows, and a division has a positive divisor and no negative dividend. See optimize/ranges.h.
inline constexpr uint32_t kExact = 1;
// As that of a kNext, a kItem or a kMember: the item is an immediate int.
inline constexpr uint32_t kSmallItem = 1;

struct Instruction {
  Op op;
  Routine routine;
  uint16_t handler;  // Of the innermost `try` around it: one more than its index, or 0.
  uint32_t a, b, c, d, e;
};

// What a register has to do with States and moves, whether or not it may also be None.
enum class Content : uint8_t { kOther, kState, kMove, kMayHoldStates };

// One `except`. Native code has none: it bails out, and the interpreter goes on here.
struct Handler {
  std::vector<std::string> exceptions;  // Their names, or none for all.
  uint32_t target = 0;                  // The instruction to go to.
  Register message = 0;                 // It is given the exception's text.
  uint16_t next = 0;                    // The one to try next, numbered as in an Instruction.
};

struct Program;

struct Function {
  // For the passes that follow lowering.
  Register AddRegister(Kind kind, Word first = kUnset) {
    frame.push_back(first);
    kinds.push_back(kind);
    contents.push_back(Content::kOther);
    return static_cast<Register>(frame.size() - 1);
  }

  const Program* program = nullptr;  // A formula may call functions of its game's program.
  uint32_t index = 0;
  std::optional<Parameters> parameters;  // If it is used as a value.
  bool is_coroutine = false;

  std::vector<Instruction> code;
  std::vector<Place> places;  // Of each instruction.
  std::vector<Register> lists;
  std::vector<Handler> handlers;
  uint32_t arguments = 0;  // They go to the first registers.
  // Each register's first value: a constant, which stays, or kUnset.
  std::vector<Word> frame;
  std::vector<Kind> kinds;        // Of each register: kMixed if it may be None.
  std::vector<Content> contents;  // Of each register.
};

// Immutable once made. It must not outlive the Sources of its Places.
struct Program : ProgramInfo {
  struct Constant {
    Object object;
    std::vector<Word> items;
  };

  // A global that holds None until the top level has run, and then what a function gives, if that
  // is quick and does not fail. See optimize/hoist.h.
  struct Hoisted {
    uint32_t function, slot;
  };

  std::deque<Function> functions;
  std::deque<Constant> constants;
  std::vector<Hoisted> hoisted;
};

}  // namespace zermelo::rules
