// The state of inference, which the functions in this folder pass around as `c`: where the walk is,
// what it remembers for the next one, and the tree that it is making.

#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/rules/infer/infer.h"
#include "core/rules/ir/routine.h"
#include "core/rules/ir/word.h"
#include "core/rules/override.h"

namespace zermelo::rules::infer {

struct Arguments;
struct Value;
using Values = std::vector<Value>;
struct Yielded;

// A Term, and what else is known of it while checking.
struct Value {
  using Call = std::function<Value(const Arguments&)>;

  Kind kind() const { return type.kind; }
  bool is_generator() const { return check_generator != nullptr; }
  bool is_never() const { return type.is_never() && !is_generator(); }

  Type type;  // A generator has none.
  const Term* term = nullptr;
  const Node* node = nullptr;  // The expression, if it is one.
  std::optional<int64_t> constant;
  std::shared_ptr<const Values> members;  // Of a tuple, if it is known where it was made.
  // Checks a generator's body, which waits until something loops over it.
  const std::function<Yielded()>* check_generator = nullptr;
  std::shared_ptr<const Call> call;    // Of a function that is inlined: see inlined_functions.h.
  bool* is_wanted_as_value = nullptr;  // Of either: the next walk then makes it an object.
};

// What an iterable gives to the loop over it.
struct Yielded {
  Value item;
  int depth = 0;  // The loop's body runs inside the generator's, at this nesting.
};

struct Arguments {
  std::optional<Value> TakeKeyword(std::string_view name);

  bool is_plain() const { return !spread && !named && keywords.empty(); }

  Values positional;
  std::optional<Value> spread;  // Stands for `positional` if their number is not known.
  std::vector<std::pair<const Node*, Value>> keywords;
  std::optional<Value> named;  // A dict that stands for `keywords`, if there is a `**`.
};

// Tells apart the type variables that one expression needs.
enum class Use { kResult, kItems, kTupleItems, kYielded, kSet, kDeclared, kField };

// A local or a comprehension's variable: its owner and its index.
using VariableKey = std::pair<const Node*, uint32_t>;

// Where a variable is kept if an inner function uses it.
struct Cell {
  Value object;
  TypeVariable* type = nullptr;
};

// The type variables of one copy of a function, called or inlined. They last from walk to walk.
struct Specialization {
  std::vector<TypeVariable*> locals;
  std::map<std::tuple<const Node*, const Node*, Use>, TypeVariable*> expressions;
  // Of what it inlines, and of the functions that it makes.
  std::map<std::pair<const Node*, const Def*>, std::unique_ptr<Specialization>> inlined;
  struct Capture {
    bool is_known = false;
    TypeVariable* type = nullptr;
  };
  std::map<VariableKey, Capture> captured;       // Its variables that need cells.
  std::map<const Node*, bool> generator_values;  // See Value::is_wanted_as_value.
};

// A function that is called, with one mix of argument types.
struct Instance {
  Specialization body;
  std::vector<TypeVariable*> parameters;
  TypeVariable* result = nullptr;  // Or what it yields.
  int walk = 0;                    // The last one that checked it.
  uint32_t index = 0;
};

// What is certain at a point in a function.
struct Flow {
  void End();
  void Meet(const Flow& other);

  std::vector<bool> assigned;  // Of each local.
  bool ended = false;
};

// A function whose body is being walked, or else the top level or a formula.
struct Frame {
  struct Loop {
    const Term* term = nullptr;
    bool has_break = false;
  };

  const Def* def = nullptr;
  Specialization* variables = nullptr;
  const Frame* inlined_into = nullptr;
  bool is_builtin = false;
  bool is_formula = false;
  bool is_top_level = false;
  Values locals;  // A kLocal for each that is assigned, and otherwise the value itself.
  std::map<uint32_t, Value> comprehension_variables;
  std::map<VariableKey, Value> lambda_arguments;  // Of those that are inlined.
  std::map<VariableKey, Cell> cells;
  std::vector<Value> caught;  // The messages of the handlers that the walk is in.
  Flow flow;
  std::vector<Loop> loops;
  std::function<void(const Value&)> on_return, on_yield;
};

struct Context {
  Frame* frame = nullptr;
  const Node* node = nullptr;
  Place place;  // Always in the user's own text.
};

// What one walk finds out. It stands only if that walk is the last.
struct Findings {
  struct Slip {
    Place place;
    std::string cause;
  };

  std::optional<Slip> slip;  // The first.
  bool has_points = false;
  bool may_have_points = false;  // Through move(label, **named).
  bool names_outcome = false;    // UNKNOWN apart.
  // The definition of a `result` or a `stuck` that does so.
  const Node* gives_truth = nullptr;
  const Node* gives_score = nullptr;
  const Node* gives_outcome = nullptr;
  bool gives_anything = false;
};

class Checker {
 public:
  // Makes `node` the current one, and counts it against the limits.
  class Visit {
   public:
    Visit(Checker& c, const Node& node);

   private:
    Override<Context> context_;
    Override<int> depth_;
  };

  Checker(const ResolvedFile& resolved, const ResolvedFormula* resolved_formula, Budget& budget,
          MemoryCharge& charge);

  // Repeats `check` until no type widens, and gives what the last walk made.
  std::unique_ptr<const TypedProgram> RunToFixedPoint(absl::FunctionRef<void()> check);

  [[noreturn]] void Fail(std::string_view cause) const { context.place.Fail(cause); }
  Frame& frame() const { return *context.frame; }
  ProgramInfo& info() const { return program_->info; }
  std::string NameOf(const Value& value) { return types.Name(value.type); }
  // Null unless `node`, which is in the current frame's text, is a name.
  const Binding* BindingOf(const Node& node) const;
  // Of a kDef or a kLambda in the current frame's text.
  const Def& DefOf(const Node& function) const;
  // Of what the current expression inlines or makes.
  Specialization& SpecializationFor(const Def* def);
  // Whether the generator that the current expression makes is wanted as a value.
  bool& GeneratorIsValue() const { return frame().variables->generator_values[context.node]; }
  // A type variable of the current expression.
  TypeVariable& VariableFor(Use use, const Node* operand = nullptr);

  // These last until the walk ends.
  Term& NewTerm(Term term);  // It is in no block yet.
  Frame& NewFrame(Frame frame);
  const std::function<Yielded()>* Keep(std::function<Yielded()> check);

  // Puts `term` at the end of the current block.
  Value Append(const Term& term);
  // Makes a block of all that `check` appends.
  Block Nested(absl::FunctionRef<void()> check);
  Block NestedValue(absl::FunctionRef<Value()> check);
  // Adds a function, whose body `check` appends and whose index this returns.
  uint32_t AddFunction(Frame frame, absl::FunctionRef<void(TypedFunction&)> check);
  uint32_t next_function() const { return static_cast<uint32_t>(program_->functions.size()); }

  const Module& file;
  const ResolvedFormula* const formula;
  const bool is_misere;

  // Kept from walk to walk.
  Types types;
  std::vector<TypeVariable*> globals;
  std::vector<Field> fields;  // A field becomes general once it is given what its type cannot hold.
  bool makes_states = false;  // State(...) is given a general field.
  std::map<size_t, TypeVariable*> shared_field_types;  // See field_shapes.h.
  bool splits = false;
  bool names_turns = false;  // A move may say who is next.
  std::map<const Def*, Instance> function_values;
  NameMap<Specialization> entries;
  // Arguments whose types are not all known get an instance for each call.
  std::map<std::tuple<const Def*, std::string, const TypeVariable*>, Instance> instances;
  int walk = 0;

  // Of one walk.
  std::vector<std::tuple<const Def*, std::string, Instance*>> open_instances;
  Findings found;
  Value turn;  // In `moves`.
  Context context;
  int depth = 0;

 private:
  const Resolution& names() const;
  void ChargeMemory();

  const Resolution& names_;
  Budget& budget_;
  MemoryCharge& charge_;
  size_t bytes_charged_ = 0;

  // Of one walk.
  std::unique_ptr<TypedProgram> program_;
  std::deque<Frame> frames_;
  std::deque<std::function<Yielded()>> generators_;
  Block* block_ = nullptr;
  size_t visits_ = 0;
  size_t steps_before_walk_ = 0;
  Place last_place_;
};

using Visit = Checker::Visit;

}  // namespace zermelo::rules::infer
