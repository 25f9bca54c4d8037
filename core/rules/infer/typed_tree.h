// What inference makes, and lowering reads.
//
// A function is a tree of Blocks. A Block lists Terms in the order in which they run, and a Term is
// one operation with one type, whose operands are Terms that have already run. Control flow is
// structured: an `if`, a loop or an inlined call is a Term with Blocks inside it. Names, overloaded
// operators and built-ins are gone, and each check that is left for run time is a Term of its own.
// The tree does not say how a value is stored, or how a generator is run.

#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/rules/infer/types.h"
#include "core/rules/ir/parameters.h"
#include "core/rules/ir/program_info.h"

namespace zermelo::rules::infer {

// Each with its (operands) and [blocks]. A "test" is a Block of whose result only the truth counts.
enum class Operation : uint8_t {
  // These are only operands, and are listed in no Block.
  kConstant,  // `number` is the Word.
  kBigInt,    // `text` is in hexadecimal.
  kFloat,     // `number` is its bits.
  kText,      // `text`
  kGiven,     // A function's argument, or a loop's item.

  // These are only the results of tests.
  kCompare,  // (a, b), where `text` is "==", "!=", "<" or "<="
  kNot,      // [test]
  kAll,      // [test ...], up to the first that is false
  kAny,      // [test ...], up to the first that is true

  kLocal,      // A variable. If `number` is 1, it loses any value that it had.
  kRead,       // (kLocal): its value, which may be used only until the next kAssign to it
  kHold,       // (value): the same, safe from later assignments
  kAssign,     // (kLocal, value)
  kGlobal,     // The global in the slot `number`. Fails with `text` if it has no value.
  kSetGlobal,  // (value), for the slot `number`
  kInput,      // (fallback): the parameter or the formula's input with the index `number`

  kView,        // (value): the same, as another type
  kRecord,      // (member ...): a tuple, a range, a State or a move, as the type says
  kObject,      // (item ...): a new object with the ObjectForm `number`
  kMember,      // (record): its member with the index `number`
  kItem,        // (sequence, index). A string gives a code point.
  kLength,      // (sequence)
  kArithmetic,  // (int, int), for the Operator `number`
  kRoutine,     // (argument ...), for the Routine `number`
  kTruth,       // [test]: a bool
  kChoice,      // [test, value if true, value if false]
  kAndOr,       // [value ...], where `text` is "and" or "or"

  kIf,        // [test, body, test, body, ..., else]
  kWhile,     // [test with no result if it is endless, body, else]
  kFor,       // (iterable, kGiven, iterable, kGiven, ...) [body, else], in step as zip is
  kBreak,     // Leaves the loop `target`.
  kContinue,  // Goes on with the loop `target`.
  kAssert,    // [test, message], with the Reason `number`, as the exception named `text`
  // (kGiven ...) [body, else, handler ...]. Each kGiven is the message for a handler, and its
  // `text`
  // has the names of the exceptions, between spaces.
  kTry,
  kFailIfSame,  // (value, constant): fails with `text` if the value is that very constant

  kCall,       // (argument ...), for the function with the index `number`
  kClosure,    // (default ..., cell ...): that function as a value
  kStart,      // (argument ...): a coroutine of that function, as a value
  kCallValue,  // (callee, description, argument ...), as PrepareCall takes them
  kInline,     // [body]: the value that is returned to it
  kReturn,     // (value, if any) to the kInline `target`, or else from the function
  // These two are only ever the iterable of a kFor, and of one at most. Their type is their items'.
  kGenerator,  // [body] that has `number` yields. It has no body if nothing loops over it.
  kCoroutine,  // (argument ...), for the function with the index `number`
  kYield,      // (value) from the kGenerator `target`, or else from the function

  kNeedGame,  // A formula is about to use its file's top level.
  kDeclare,   // The class statement has set the globals of its fields.
  kOffer,     // (move): hands it to the engine. states.h lists the members of a move.
};

struct Term;

struct Block {
  std::vector<const Term*> terms;
  const Term* result = nullptr;  // Of a test or a value.
};

struct Term {
  Operation operation;
  Type type;
  int64_t number = 0;
  std::string text;
  std::vector<const Term*> operands;
  std::vector<Block> blocks;
  const Term* target = nullptr;  // One that this is inside.
  Place place;                   // Always in the user's own text.
};

// A function that is called, specialised for the types of its arguments.
struct TypedFunction {
  std::optional<Parameters> parameters;  // If it is a value.
  bool is_coroutine = false;
  std::vector<const Term*> arguments;
  Block body;
  Place place;
};

struct TypedProgram {
  ProgramInfo info;
  std::deque<TypedFunction> functions;
  // These own what the functions point to.
  std::deque<Term> terms;
  Types types;
};

}  // namespace zermelo::rules::infer
