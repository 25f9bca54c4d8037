// Checks types and writes code in one walk over the syntax tree, shared by the files that make it
// up. The walk is repeated until no type widens, and only the last one's code is kept.
//
// Until then a type may be kNever merely because it is not known yet, so whatever is given a kNever
// quietly gives one too. In the last walk that happens only in code that cannot be reached.

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "core/base/budget.h"
#include "core/rules/check/builder.h"
#include "core/rules/check/module.h"
#include "core/rules/check/types.h"
#include "core/rules/formula_scope.h"

namespace zermelo::rules {

struct Operand;
using Operands = std::vector<Operand>;

// Writes the body of a loop, given its item. It is called exactly once.
using Consumer = std::function<void(const Operand&)>;

// A value as it is known while code is written: in a register, in `pieces`, or as a `stream`.
struct Operand {
  Kind kind() const { return type.kind; }
  bool is_never() const { return type.is_never() && !stream; }

  Type type;
  Register reg = 0;
  bool is_variable = false;  // Whether a later statement may change `reg`.
  std::optional<int64_t> constant;
  // A tuple, range, State or move that has not needed to become an Object.
  std::shared_ptr<const Operands> pieces;
  // A generator: writes a loop around its consumer. It has no type, and is used at most once.
  std::function<void(const Consumer&)> stream;
  const Node* node = nullptr;  // The expression, if it is one.
};

// Gives a variable a value for as long as this lives.
template <typename T>
class Override {
 public:
  Override(T& variable, T value)
      : variable_(variable), old_(std::exchange(variable, std::move(value))) {}
  ~Override() { variable_ = std::move(old_); }
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;

 private:
  T& variable_;
  T old_;
};

class Lowering {
 public:
  Lowering(const Module& file, Budget& budget);

  std::unique_ptr<const Program> Game();
  std::unique_ptr<const Program> Formula(const Node& formula, const FormulaScope& scope,
                                         bool is_test);

 private:
  // Tells apart the cells that one expression needs.
  enum class Use { kResult, kItems, kTupleItems, kYielded, kInlined };
  using Site = std::tuple<const Node*, const Node*, Use>;

  // What one copy of a function, called or inlined, remembers from walk to walk.
  struct Memory {
    std::vector<Cell*> locals;
    std::map<Site, Cell*> cells;
    std::map<Site, std::unique_ptr<Memory>> inlined;
  };

  // A function, specialised for the types of its arguments.
  struct Instance {
    Memory memory;
    std::vector<Cell*> parameters;
    Cell* result = nullptr;  // Or what it yields.
    int walk = 0;            // The last one that wrote its code.
    uint32_t index = 0;
  };

  // What is certain at a point in a function.
  struct Flow {
    void End();
    void Meet(const Flow& other);

    std::vector<bool> assigned;  // Of each local.
    bool ended = false;
  };

  struct Loop {
    Label next, exit;
    bool is_left = false;
  };

  // A function whose body is being walked, or else the top level or a formula.
  struct Frame {
    const Def* def = nullptr;
    Memory* memory = nullptr;
    const Frame* inlined_into = nullptr;
    bool is_builtin = false;
    bool is_formula = false;
    Operands locals;
    Flow flow;
    std::vector<Loop> loops;
    Consumer on_return, on_yield;
  };

  // The variables of one `for` in a comprehension.
  struct Scope {
    const Scope* outer = nullptr;
    NameMap<Operand> names;
  };

  struct Context {
    Frame* frame = nullptr;
    const Scope* scope = nullptr;
    const Node* node = nullptr;
    Place place;  // Always in the user's own text.
  };

  // Makes `node` the current one, and counts it against the limits.
  class Visit {
   public:
    Visit(Lowering& lowering, const Node& node);

   private:
    Override<Context> context_;
    Override<int> depth_;
  };

  struct Arguments {
    std::optional<Operand> TakeKeyword(std::string_view name);

    Operands positional;
    std::optional<Operand> spread;  // Stands for `positional` if their number is not known.
    std::vector<std::pair<const Node*, Operand>> keywords;
  };

  using Builtin = Operand (Lowering::*)(std::string_view, Arguments&);

  // lowering.cc: the walks, and small things that all the rest needs.
  std::unique_ptr<const Program> Settle(const std::function<void()>& walk);
  uint32_t WriteFunction(Frame frame, const std::function<void()>& body);
  [[noreturn]] void Fail(std::string_view cause) const { context_.place.Fail(cause); }
  Frame& frame() const { return *context_.frame; }
  Cell& CellFor(Use use, const Node* operand = nullptr);
  std::string NameOf(const Operand& value) { return types_.Name(value.type); }
  void Emit(const Instruction& instruction) { out_->Emit(instruction, context_.place); }
  void Jump(Label target, Op op = Op::kJump, Register b = 0, Register c = 0);
  Operand Temporary(const Type& type);
  Operand Produce(const Type& type, Op op, uint32_t b, uint32_t c = 0);
  Operand ProduceFromList(const Type& type, Op op, uint32_t b, const Operands& list);
  Operand Run(const Type& type, Routine routine, const Operands& arguments);
  Operand Constant(Word value, const Type& type);
  Operand Never() { return Constant(Small(0), {}); }
  Operand None() { return Constant(kNone, {Kind::kNever, true}); }
  Operand Int(int64_t number);
  Operand Int(const std::string& hexadecimal);
  Operand Truth(bool truth) { return Constant(Bool(truth), {Kind::kBool}); }
  Operand Text(std::string_view text);
  Word Intern(Object::Kind kind, std::vector<Word> items);

  // operands.cc: the forms of a value.
  static Operand InPieces(const Type& type, Operands pieces);
  static Operand Tuple(Operands members);
  Register Box(const Operand& value);
  Operand Member(const Operand& whole, size_t index);
  Operands Members(const Operand& whole);
  Operand Snapshot(const Operand& value);
  Operand Solid(const Operand& value);
  Operand Drained(const Operand& value);
  Operand Unwrap(const Operand& value);
  Operand Expect(Kind kind, const Operand& value, std::string_view what);
  void Store(Cell& cell, Register target, const Operand& value, std::string_view what);
  void Widen(Cell& cell, const Type& type, std::string_view what);
  Type TypeOf(DatumType type, const Node& declaration);
  Type NewList(std::span<const Type> items, const Node* operand = nullptr);
  Operand AsList(const Operand& iterable);
  Operand Collect(const Operand& iterable, Object::Kind kind = Object::Kind::kList);
  Operand AsSet(const Operand& iterable);
  Operand Written(const Operand& value, bool as_repr = false);

  // statements.cc
  void Block(const Node& block);
  void Statement(const Node& node);
  void Discard(const Node& node);
  void Yield(const Node& node);
  void Assignment(const Node& node);
  void Assign(const Node& target, const Operand& value);
  void AssignName(const std::string& name, const Operand& value, bool is_fresh = false);
  void AssignItem(const Operand& list, const Operand& index, const Operand& item);
  Operands Unpack(const Node& targets, const Operand& value);
  void Update(const Node& node);
  Operand Updated(const std::string& operation, const Operand& old, const Node& change);
  void RefuseShared(const Node& list);
  void If(const Node& node);
  void For(const Node& node);
  void While(const Node& node);
  void Assert(const Node& node);
  void LeaveLoop(bool is_break);
  void SetGlobal(uint32_t slot, const Operand& value, std::string_view what);

  // expressions.cc
  Operand Value(const Node& node) { return Solid(Lazy(node)); }
  Operand Lazy(const Node& node);
  Operand Evaluate(const Node& node);
  Operand Name(const std::string& name);
  std::optional<Operand> LocalName(const std::string& name);
  Operand Global(uint32_t slot, std::string_view name);
  void NeedGame();
  [[noreturn]] void FailUnknown(const std::string& name);
  Operand Display(std::span<const Node> items, Object::Kind kind);
  Operand Gather(std::span<const Node> items, const Operands& values);
  Operand SetDisplay(const Node& node);
  Operand Choice(const Node& node);
  Operand Either(Cell& cell, std::string_view what, const std::function<void(Label)>& jump_if_false,
                 const std::function<Operand()>& if_true, const std::function<Operand()>& if_false);
  Operand Logic(const Node& node);
  Operand Template(const Node& node);
  Operand Formatted(const Node& node);
  Operand Attribute(const Node& node);

  // inputs.cc: the names that a formula is given.
  const Variable* InputOf(const Node& node);
  std::optional<Operand> FormulaName(const Node& node);
  Operand Read(const Variable& input);
  bool IsMillionths(const Node& node);
  Operand FormulaValue(const Node& node);
  Operand InMillionths(const Node& node);

  // slips.cc: valid Python that cannot be what was meant.
  void NoteSlip(std::string cause);
  void CheckTruthVaries(const Operand& value);
  void CheckSidesAreTests(const Node& logic);
  void CheckComparedNames(const Node& a, const std::string& relation, const Node& b);
  void CheckSequenceKinds(const Operand& a, const std::string& relation, const Operand& b);
  void CheckSetUpdate(const Node& name, const std::string& operation);

  // operators.cc
  Operand Unary(const Node& node);
  Operand Binary(const std::string& operation, const Operand& left, const Operand& right);
  Operand Arithmetic(const std::string& operation, const Operand& a, const Operand& b);
  Operand Concatenate(const Operand& a, const Operand& b);
  Operand Index(const Operand& container, const Operand& position);
  Operand Slice(const Node& node);

  // conditions.cc: each jumps to `target` if the truth is `when`, and otherwise goes on.
  Operand Condition(const Node& node);
  void Branch(const Node& node, bool when, Label target);
  void BranchOnChain(const Node& node, bool when, Label target);
  void BranchOnRelation(const std::string& relation, const Operand& a, const Operand& b, bool when,
                        Label target);
  void BranchOnOrder(const std::string& relation, Operand a, Operand b, bool when, Label target);
  Operand Contains(const Operand& container, const Operand& item);
  Operand Test(const std::function<void(Label)>& jump_if_false);
  void CheckComparable(const Type& a, const Type& b);
  void CheckOrdered(const Type& type);

  // loops.cc
  Operand Stream(std::function<void(const Consumer&)> loop);
  void Each(const Operand& iterable, const Consumer& consumer);
  void EachOfRange(const Operand& range, const Consumer& consumer);
  void EachOfObject(const Operand& items, const Consumer& consumer);
  Operand Comprehension(const Node& generator);
  void Clauses(const Node& generator, size_t first, const Consumer& consumer);
  void ForClause(const Node& generator, size_t index, const Operand& iterable,
                 const Consumer& consumer);
  void Alias(const Node& target, const Operand& value, Scope& scope);
  Operand Zip(std::string_view name, Arguments& arguments);
  Operand Pull(const Operand& iterable, Register started, Label done);
  Operand Product(std::string_view name, Arguments& arguments);
  void NestLoops(const Operands& pools, const Operands& chosen, const Consumer& consumer);

  // calls.cc
  Operand Call(const Node& node);
  Arguments ArgumentsOf(const Node& call, const Def* callee = nullptr);
  Operands Spread(const Operand& items, std::span<const Node> parameters, bool may_default);
  Operand DefaultOf(const Node& parameter);
  Operands Match(const Def& def, const Arguments& arguments, bool is_builtin);
  Operand CallPrelude(std::string_view name, const Operands& arguments);
  Operand CallDef(const Def& def, Operands arguments, bool is_builtin);
  Operand Inline(const Def& def, const Operands& arguments, bool is_builtin);
  Operand InlineLazyResult(const Def& def, const Operands& arguments);
  bool ReturnsGenerator(const Def& def) const;
  bool IsInside(const Def& def) const;
  void InlineGenerator(const Def& def, const Operands& arguments, bool is_builtin,
                       const Consumer& on_yield);
  void Generate(const Def& def, const Operands& arguments, bool is_builtin,
                const Consumer& consumer);
  void RunCoroutine(const Def& def, const Operands& arguments, const Consumer& consumer);
  Frame InlinedFrame(const Def& def, bool is_builtin);
  void BindLocals(const Operands& arguments);
  void Body(const Operands& arguments);
  Instance& Instantiate(const Def& def, const Operands& arguments);
  void WriteInstance(const Def& def, Instance& instance);

  // builtins.cc
  static const NameMap<Builtin>& Builtins();
  static std::vector<std::string> BuiltinNames();
  Operand CallBuiltin(const std::string& name, const Node& call);
  void CheckArguments(std::string_view name, const Arguments& arguments, size_t least, size_t most);
  Operand CallRoutine(std::string_view name, Arguments& arguments);
  Operand Convert(std::string_view name, Arguments& arguments);
  Operand ToInt(std::string_view name, Arguments& arguments);
  Operand Length(std::string_view name, Arguments& arguments);
  Operand Range(std::string_view name, Arguments& arguments);
  Operand Reversed(std::string_view name, Arguments& arguments);
  Operand Extreme(std::string_view name, Arguments& arguments);
  Operand GcdOrLcm(std::string_view name, Arguments& arguments);
  Operand Put(std::string_view name, Arguments& arguments);
  Operand SortInPlace(std::string_view name, Arguments& arguments);

  // methods.cc
  Operand CallMethod(const Node& call);
  Operand ChangeList(const std::string& method, const Operand& list, const Operands& arguments);
  Operand Search(const std::string& method, const Operand& whole, const Operand& wanted);

  // declarations.cc: the top level.
  void TopLevel();
  void Declaration(const Node& node);
  void DeclareParameter(const Node& statement, const Node& call);
  void ReadFields();
  void DeclareState(const Node& node);
  size_t FieldIndex(const Node& name) const;

  // states.cc: States and moves.
  Operand FieldValue(std::string_view field, const Node& node);
  Operand ForField(size_t index, const Operand& value);
  Operand Stored(size_t index, const Operand& value);
  Operand MakeState(std::string_view name, Arguments& arguments);
  Operand MakeMove(std::string_view name, Arguments& arguments);
  Operand MakeParts(const Node& call);
  Operand MoveLabel(const Operand& label);
  Operand LabelPiece(const Operand& piece);
  void Offer(const Operand& yielded);

  // entries.cc: the functions that the engines call.
  void WriteGame();
  std::optional<uint32_t> WriteEntry(std::string_view name,
                                     const std::function<void(const Def&, const Operands&)>& body);
  void WriteEnding(const Def& def, const Operands& arguments);
  [[noreturn]] static void RefuseTruth(const Def& ending, const Node& where);
  void FindTraits();

  const Module& file_;
  Budget& budget_;
  MemoryCharge charge_;

  // Kept from walk to walk.
  Types types_;
  std::vector<Cell*> globals_;
  std::map<std::pair<const Node*, int>, Cell*> declared_lists_;
  NameMap<Memory> entries_;
  // Arguments whose types are not all known get an instance for each call.
  std::map<std::tuple<const Def*, std::string, const Cell*>, Instance> instances_;
  const FormulaScope* scope_ = nullptr;
  int walk_ = 0;
  size_t steps_charged_ = 0;

  // Of one walk.
  struct Slip {
    Place place;
    std::string cause;
  };
  struct Findings {
    std::optional<Slip> slip;  // The first. It stands only if this walk is the last.
    const Node* points = nullptr;
    const Def* gives_truth = nullptr;
    const Def* gives_score = nullptr;
    const Def* gives_outcome = nullptr;
    bool goes_again = false;
    bool compares_states = false;
  };
  std::unique_ptr<Program> program_;
  std::map<std::pair<Object::Kind, std::vector<Word>>, Word> interned_;
  std::vector<std::tuple<const Def*, std::string, Instance*>> open_instances_;
  Findings found_;
  const std::set<std::string_view>* hidden_fields_ = nullptr;  // Set inside the class statement.
  size_t code_size_ = 0;
  size_t steps_before_walk_ = 0;
  Builder* out_ = nullptr;
  Context context_;
  Place last_place_;
  int depth_ = 0;
};

}  // namespace zermelo::rules
