#include "core/rules/infer/arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "core/base/text.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/states.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

// Of the prelude's public functions.
bool TakesInt(std::string_view function, std::string_view parameter) {
  return parameter != "iterable" && function != "sum" && function != "sorted";
}

// A built-in's defaults are constants. A file's are worked out once, at its def.
Value DefaultOf(Checker& c, const Node& parameter) {
  const auto slot = c.file.hidden.find(&parameter);
  if (slot == c.file.hidden.end()) return CheckLiteral(c, parameter[0]);
  return ReadGlobal(c, slot->second, "the function");
}

// A value for each of `parameters` from `*items`, whose length is known only at run time.
Values Spread(Checker& c, const Value& items, std::span<const Node> parameters, bool may_default) {
  const Value list = AsList(c, items);
  if (list.is_never()) return {parameters.size(), Never(c)};
  const auto needed = std::ranges::count_if(
      parameters, [&](const Node& parameter) { return !may_default || parameter[0].absent(); });
  Run(c, {}, Routine::kUnpack, {list, Int(c, needed), Int(c, std::ssize(parameters))});
  const Value length = Add(c, {Operation::kLength, {Kind::kInt}}, {list});
  Values values;
  for (const Node& parameter : parameters) {
    const Value index = Int(c, std::ssize(values));
    const auto item = [&] { return ItemOf(c, list, index); };
    if (std::ssize(values) < needed) {
      values.push_back(item());
      continue;
    }
    values.push_back(Choose(
        c, c.VariableFor(Use::kResult, &parameter), "an argument from '*' and its default",
        AsTest(Compare(c, "<", index, length)), item, [&] { return DefaultOf(c, parameter); }));
  }
  return values;
}

}  // namespace

Arguments CheckArguments(Checker& c, const Node& call, const Def* callee) {
  const std::span<const Node> all = std::span(call.children).subspan(1);
  const auto named = std::ranges::find(all, Syntax::kKeyword, &Node::kind);
  const std::span<const Node> unnamed(all.begin(), named);
  Arguments arguments;
  Values values;
  bool is_counted = true;
  for (const Node& argument : unnamed) {
    const bool is_star = argument.kind == Syntax::kStar;
    Value value =
        is_star ? Unwrap(c, Drained(c, CheckLazy(c, argument[0]))) : CheckLazy(c, argument);
    if (is_star && value.kind() != Kind::kTuple && callee != nullptr) {
      std::span<const Node> open = callee->parameters();
      for (const Node& keyword : std::span(named, all.end())) {
        open = {open.begin(), std::ranges::find(open, keyword.text, &Node::text)};
      }
      const size_t later = &unnamed.back() - &argument;
      open = open.subspan(std::min(open.size(), arguments.positional.size()));
      open = open.first(open.size() - std::min(open.size(), later));
      value = Tuple(c, Spread(c, value, open, /*may_default=*/later == 0));
    }
    if (is_star && value.kind() == Kind::kTuple) {
      std::ranges::copy(Members(c, value), std::back_inserter(arguments.positional));
    } else {
      arguments.positional.push_back(value);
      is_counted = is_counted && !is_star;
    }
    values.push_back(std::move(value));
  }
  if (!is_counted) {
    arguments.positional.clear();
    arguments.spread = Gather(c, unnamed, values);
  }
  for (const Node& keyword : std::span(named, all.end())) {
    c.types.Step(0, arguments.keywords.size() / 8);
    if (arguments.TakeKeyword(keyword.text))
      keyword.place.Fail(fmt::format("{} is given twice", Quote(keyword.text)));
    const bool is_field = callee == nullptr && (call[0].IsName("move") || call[0].IsName("State"));
    if (keyword.text == "key" && c.file.FindDef(call[0].text) == nullptr && !is_field) {
      keyword.place.Fail("there is no key=; compare tuples: min((cost(x), x) for x in xs)");
    }
    const Value value =
        is_field ? FieldValue(c, keyword.text, keyword[0]) : CheckLazy(c, keyword[0]);
    arguments.keywords.emplace_back(&keyword, callee == nullptr ? Solid(c, value) : value);
  }
  return arguments;
}

Values MatchArguments(Checker& c, const Def& def, const Arguments& arguments, bool is_builtin) {
  const std::vector<Node>& parameters = def.parameters();
  const std::string& name = def.node->text;
  if (arguments.spread) c.Fail(fmt::format("{} cannot be given '*'; list its arguments", name));
  if (arguments.positional.size() > parameters.size()) {
    c.Fail(fmt::format("{} takes at most {} argument{}, but is given {}", name, parameters.size(),
                       parameters.size() == 1 ? "" : "s", arguments.positional.size()));
  }
  std::vector<std::optional<Value>> given(arguments.positional.begin(), arguments.positional.end());
  given.resize(parameters.size());
  for (const auto& [keyword, value] : arguments.keywords) {
    const auto local = def.locals.find(keyword->text);
    if (local == def.locals.end() || local->second >= parameters.size()) {
      std::vector<std::string> names;
      std::ranges::transform(parameters, std::back_inserter(names), &Node::text);
      keyword->place.Fail(fmt::format("{} has no argument {}{}", name, Quote(keyword->text),
                                      DidYouMean(keyword->text, names)));
    }
    if (given[local->second])
      keyword->place.Fail(fmt::format("{} is given twice", Quote(keyword->text)));
    given[local->second] = value;
  }
  Values values;
  for (const Node& parameter : parameters) {
    if (const std::optional<Value>& value = given[values.size()]) {
      const bool may_be_lazy =
          is_builtin ? parameter.text == "iterable" : def.single_use.contains(parameter.text);
      values.push_back(may_be_lazy ? *value : Solid(c, *value));
      const Value& passed = values.back();
      if (is_builtin && TakesInt(name, parameter.text) && !passed.type.is_int() &&
          passed.kind() != Kind::kNever) {
        Expect(c, Kind::kInt, passed, fmt::format("the argument {} of {}", parameter.text, name));
      }
    } else if (parameter[0].absent()) {
      c.Fail(fmt::format("{} needs its argument {}", name, Quote(parameter.text)));
    } else {
      values.push_back(DefaultOf(c, parameter));
    }
  }
  return values;
}

void CheckArgumentCount(Checker& c, std::string_view name, const Arguments& arguments, size_t least,
                        size_t most) {
  if (arguments.spread) c.Fail(fmt::format("{} cannot be given '*'; list its arguments", name));
  if (!arguments.keywords.empty()) {
    c.Fail(fmt::format("{} has no argument {}", name, Quote(arguments.keywords[0].first->text)));
  }
  if (const size_t count = arguments.positional.size(); count < least || count > most) {
    const size_t bound = count < least ? least : most;
    const std::string_view side = count < least ? "at least " : "at most ";
    c.Fail(fmt::format("{} takes {}{} argument{}, but is given {}", name, least == most ? "" : side,
                       bound, bound == 1 ? "" : "s", count));
  }
}

}  // namespace zermelo::rules::infer
