#include "core/rules/infer/loops.h"

#include <fmt/core.h>

#include <span>
#include <utility>

#include "core/rules/infer/arguments.h"
#include "core/rules/infer/assignments.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/closures.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/values.h"
#include "core/rules/limits.h"

namespace zermelo::rules::infer {
namespace {

// The next thing that a loop goes through, which this adds to the loop's operands.
Yielded AddIterable(Checker& c, Term& loop, const Value& iterable) {
  Value items = Unwrap(c, iterable);
  Yielded yielded{.depth = c.depth};
  if (items.is_generator()) {
    yielded = (*items.check_generator)();
  } else if (items.kind() == Kind::kList || items.kind() == Kind::kTuple) {
    items = AsList(c, items);
    yielded.item.type = items.type.item->type();
  } else if (items.kind() == Kind::kRange || items.kind() == Kind::kSet) {
    yielded.item.type = {Kind::kInt};
  } else if (items.kind() == Kind::kText) {
    yielded.item.type = items.type;
  } else if (!items.is_never()) {
    items = View(c, Escaped(c, items), {Kind::kMixed});
    yielded.item.type = items.type;
  }
  const Node* const source = yielded.item.node;
  yielded.item = Given(c, yielded.item.type, yielded.item);
  yielded.item.node = source;
  loop.operands.insert(loop.operands.end(), {items.term, yielded.item.term});
  return yielded;
}

// A comprehension's variables are only names for values, with a cell too if a function uses them.
void BindTarget(Checker& c, const Node& target, const Value& value) {
  const Visit visit(c, target);
  if (target.kind == Syntax::kName) {
    const Binding& name = *c.BindingOf(target);
    c.frame().comprehension_variables[name.index] = value;
    if (const auto cell = c.frame().cells.find(KeyOf(name)); cell != c.frame().cells.end())
      WriteCell(c, cell->second, value);
  } else if (target.kind == Syntax::kStar) {
    BindTarget(c, target[0], value);
  } else if (target.kind != Syntax::kTuple && target.kind != Syntax::kList) {
    c.Fail("a comprehension's variable must be a name");
  } else {
    const Values items = Unpack(c, target, value);
    for (size_t i = 0; i < items.size(); ++i) BindTarget(c, target[i], items[i]);
  }
}

// The clauses of a comprehension from `index` on. `first` is the iterable of its first.
void Clauses(Checker& c, const Node& generator, size_t index, const Value& first, Consumer yield) {
  if (index == 1) MakeCells(c, generator);
  if (index == generator.children.size()) {
    yield(Check(c, generator[0]));
    return;
  }
  const Node& clause = generator[index];
  const Visit visit(c, clause);
  const auto rest = [&] { Clauses(c, generator, index + 1, first, yield); };
  if (clause.kind == Syntax::kForClause) {
    ForEach(c, index == 1 ? first : CheckLazy(c, clause[1]), [&](const Value& item) {
      BindTarget(c, clause[0], Hold(c, item));
      rest();
    });
    return;
  }
  Term filter{Operation::kIf};
  filter.blocks.push_back(CheckTest(c, clause));
  filter.blocks.push_back(c.Nested(rest));
  filter.blocks.emplace_back();
  Add(c, std::move(filter));
}

void NestLoops(Checker& c, const Values& pools, const Values& chosen, Consumer yield) {
  if (chosen.size() == pools.size()) {
    yield(Tuple(c, chosen));
    return;
  }
  ForEach(c, pools[chosen.size()], [&](const Value& item) {
    Values longer = chosen;
    longer.push_back(item);
    NestLoops(c, pools, longer, yield);
  });
}

}  // namespace

void FillLoop(Checker& c, Term& loop, const Values& iterables,
              absl::FunctionRef<void(const Values&)> body) {
  const Visit visit(c, *c.context.node);
  const Yielded first = AddIterable(c, loop, iterables[0]);
  const Override<int> inside(c.depth, first.depth);
  Values items = {first.item};
  for (const Value& other : std::span(iterables).subspan(1)) {
    const Visit pulled(c, *c.context.node);
    items.push_back(AddIterable(c, loop, other).item);
  }
  loop.blocks = {c.Nested([&] { body(items); }), {}};
  c.Append(loop);
}

void ForEach(Checker& c, const Value& iterable, Consumer body) {
  FillLoop(c, c.NewTerm({Operation::kFor}), {iterable},
           [&](const Values& items) { body(items[0]); });
}

Value MakeGenerator(Checker& c, std::function<void(Consumer)> body, int yields) {
  Term& term = c.NewTerm({.operation = Operation::kGenerator, .number = yields});
  c.Append(term);
  const auto check = [&c, &term, context = c.context, body = std::move(body)] {
    const Override<Context> restored(c.context, context);
    TypeVariable* const merged = term.number > 1 ? &c.VariableFor(Use::kYielded) : nullptr;
    Yielded yielded{.depth = c.depth};
    const auto yield = [&](const Value& item) {
      if (merged != nullptr) {
        c.types.Widen(*merged, item.type);
      } else {
        yielded = {item, c.depth};
      }
      Add(c, {.operation = Operation::kYield, .target = &term}, {item});
    };
    term.blocks = {c.Nested([&] { body(yield); })};
    if (merged != nullptr) yielded.item.type = merged->type();
    term.type = yielded.item.type;
    return yielded;
  };
  return {
      .term = &term, .check_generator = c.Keep(check), .is_wanted_as_value = &c.GeneratorIsValue()};
}

Value CheckComprehension(Checker& c, const Node& generator) {
  const Value first = Hold(c, CheckLazy(c, generator[1][1]));
  if (c.GeneratorIsValue()) {
    return GeneratorAsValue(c, generator, Solid(c, first), [&](const Value& iterable) {
      Clauses(c, generator, 1, iterable, c.frame().on_yield);
    });
  }
  return MakeGenerator(
      c, [&c, &generator, first](Consumer yield) { Clauses(c, generator, 1, first, yield); });
}

std::optional<Value> Zip(Checker& c, std::string_view /*name*/, Arguments& arguments) {
  if (arguments.spread && !arguments.named && arguments.keywords.empty()) {
    const bool are_lists = arguments.spread->type.item->type().kind == Kind::kList;
    return CallPrelude(c, are_lists ? "_zip_lists" : "_zip", {*arguments.spread});
  }
  if (!arguments.is_plain() || arguments.positional.empty() ||
      arguments.positional.size() > kMostNesting || c.GeneratorIsValue())
    return std::nullopt;
  Values sources;
  for (const Value& source : arguments.positional) sources.push_back(Hold(c, source));
  return MakeGenerator(c, [&c, sources](Consumer yield) {
    FillLoop(c, c.NewTerm({Operation::kFor}), sources,
             [&](const Values& items) { yield(Tuple(c, items)); });
  });
}

std::optional<Value> Product(Checker& c, std::string_view name, Arguments& arguments) {
  if (arguments.named) return std::nullopt;
  std::optional<Value> repeat = arguments.TakeKeyword("repeat");
  const std::optional<Value> spread = std::exchange(arguments.spread, std::nullopt);
  CheckArgumentCount(c, name, arguments, 0, kMostNesting);
  if (!repeat && (spread || c.GeneratorIsValue())) repeat = Int(c, 1);
  if (repeat) repeat = Expect(c, Kind::kInt, *repeat, "repeat");
  if (spread && repeat)
    return CallPrelude(c, "_product", {CallPrelude(c, "_lists", {*spread}), *repeat});
  Values pools;
  for (const Value& pool : arguments.positional) {
    pools.push_back(pool.kind() == Kind::kRange && !repeat ? Hold(c, Unwrap(c, pool))
                                                           : Collect(c, pool));
  }
  if (repeat) return CallPrelude(c, "_product", {Tuple(c, pools), *repeat});
  return MakeGenerator(c, [&c, pools](Consumer yield) { NestLoops(c, pools, {}, yield); });
}

}  // namespace zermelo::rules::infer
