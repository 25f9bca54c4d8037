#include "core/rules/infer/arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <utility>

#include "core/base/text.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/inlined_functions.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/states.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

// A value for each of `parameters` from `*items`, whose length is known only at run time.
Values Spread(Checker& c, const Value& items, std::span<const Node* const> parameters,
              bool may_default) {
  const Value list = AsList(c, items);
  if (list.is_never()) return {parameters.size(), Never(c)};
  const auto needed = std::ranges::count_if(
      parameters, [&](const Node* parameter) { return !may_default || (*parameter)[0].absent(); });
  Run(c, {}, Routine::kUnpack, {list, Int(c, needed), Int(c, std::ssize(parameters))});
  const Value length = Add(c, {Operation::kLength, {Kind::kInt}}, {list});
  Values values;
  for (const Node* parameter : parameters) {
    const Value index = Int(c, std::ssize(values));
    const auto item = [&] { return ItemOf(c, list, index); };
    if (std::ssize(values) < needed) {
      values.push_back(item());
      continue;
    }
    values.push_back(Choose(c, c.VariableFor(Use::kResult, parameter),
                            AsTest(Compare(c, "<", index, length)), item,
                            [&] { return DefaultOf(c, *parameter); }));
  }
  return values;
}

void CheckPositional(Checker& c, const Node& call, std::span<const Node> unnamed,
                     std::span<const Node> named, const Def* callee, Arguments& arguments) {
  const bool may_spread = callee != nullptr && !callee->signature.takes_rest &&
                          std::ranges::count(unnamed, Syntax::kStar, &Node::kind) == 1 &&
                          std::ranges::count(named, Syntax::kDoubleStar, &Node::kind) == 0;
  Values values;
  bool is_counted = true;
  for (const Node& argument : unnamed) {
    const bool is_star = argument.kind == Syntax::kStar;
    Value value = is_star ? Starred(c, unnamed, argument) : CheckArgument(c, call, argument);
    if (is_star && value.kind() != Kind::kTuple && may_spread) {
      std::span<const Node* const> open =
          std::span(callee->parameters).first(callee->signature.positional);
      for (const Node& keyword : named)
        open = {open.begin(), std::ranges::find(open, keyword.text, &Node::text)};
      const size_t later = &unnamed.back() - &argument;
      open = open.subspan(std::min(open.size(), arguments.positional.size()));
      open = open.first(open.size() - std::min(open.size(), later));
      std::ranges::copy(Spread(c, value, open, /*may_default=*/later == 0),
                        std::back_inserter(arguments.positional));
    } else if (is_star && value.kind() == Kind::kTuple) {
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
}

void CheckNamed(Checker& c, const Node& call, std::span<const Node> named, Arguments& arguments) {
  if (std::ranges::count(named, Syntax::kDoubleStar, &Node::kind) > 0) {
    Values entries;
    for (const Node& keyword : named) {
      entries.push_back(keyword.kind == Syntax::kKeyword ? Name(c, keyword.text) : Unset(c));
      entries.push_back(Check(c, keyword[0]));
    }
    arguments.named = RunOnAnything(c, Routine::kDictOf,
                                    {NewObject(c, ObjectForm(Object::Kind::kTuple), entries)});
    return;
  }
  const bool sets_fields =
      (call[0].IsName("move") && !c.file.Defines("move")) || call[0].IsName("State");
  for (const Node& keyword : named) {
    c.types.Step(0, arguments.keywords.size() / 8);
    if (arguments.TakeKeyword(keyword.text))
      keyword.place.Fail(fmt::format("{} is given twice", Quote(keyword.text)));
    arguments.keywords.emplace_back(&keyword, sets_fields ? FieldValue(c, keyword.text, keyword[0])
                                                          : CheckArgument(c, call, keyword));
  }
}

}  // namespace

// A built-in's defaults are constants. A file's are worked out once, at its def.
Value DefaultOf(Checker& c, const Node& parameter) {
  const auto slot = c.file.hidden.find(&parameter);
  if (slot == c.file.hidden.end()) return CheckLiteral(c, parameter[0]);
  return ReadGlobal(c, slot->second, "the function");
}

Arguments CheckArguments(Checker& c, const Node& call, const Def* callee) {
  const std::span<const Node> all = std::span(call.children).subspan(1);
  const auto named = std::ranges::find_if(all, [](const Node& argument) {
    return argument.kind == Syntax::kKeyword || argument.kind == Syntax::kDoubleStar;
  });
  Arguments arguments;
  CheckPositional(c, call, {all.begin(), named}, {named, all.end()}, callee, arguments);
  CheckNamed(c, call, {named, all.end()}, arguments);
  return arguments;
}

bool CanMatch(const Def& def, const Arguments& arguments) {
  return !arguments.spread && !arguments.named && !def.signature.takes_keywords;
}

Values MatchArguments(Checker& c, const Def& def, const Arguments& arguments, bool is_builtin) {
  const Parameters& signature = def.signature;
  const std::string name = SpokenName(signature.function, is_builtin);
  const Values& positional = arguments.positional;
  if (positional.size() > signature.positional && !signature.takes_rest) {
    c.Fail(fmt::format("{} takes at most {} argument{}, but is given {}", name,
                       signature.positional, signature.positional == 1 ? "" : "s",
                       positional.size()));
  }
  const auto rest =
      positional.begin() +
      std::min<ptrdiff_t>(std::ssize(positional), static_cast<ptrdiff_t>(signature.positional));
  std::vector<std::optional<Value>> given(positional.begin(), rest);
  given.resize(signature.names.size());
  for (const auto& [keyword, value] : arguments.keywords) {
    const auto local = def.locals.find(keyword->text);
    if (local == def.locals.end() || local->second >= given.size()) {
      keyword->place.Fail(fmt::format("{} has no argument {}{}", name, Quote(keyword->text),
                                      DidYouMean(keyword->text, signature.names)));
    }
    if (given[local->second])
      keyword->place.Fail(fmt::format("{} is given twice", Quote(keyword->text)));
    given[local->second] = value;
  }
  Values values;
  for (const std::optional<Value>& value : given) {
    const Node& parameter = *def.parameters[values.size()];
    if (value) {
      const bool may_be_lazy = is_builtin ? parameter.text == "iterable" || value->call != nullptr
                                          : def.single_use.contains(parameter.text);
      values.push_back(may_be_lazy ? *value : Solid(c, *value));
    } else if (parameter[0].absent()) {
      c.Fail(fmt::format("{} needs its argument {}", name, Quote(parameter.text)));
    } else {
      values.push_back(DefaultOf(c, parameter));
    }
  }
  if (signature.takes_rest) values.push_back(Tuple(c, {rest, positional.end()}));
  return values;
}

void CheckArgumentCount(Checker& c, std::string_view name, const Arguments& arguments, size_t least,
                        size_t most) {
  if (arguments.spread || arguments.named)
    c.Fail(fmt::format("{} cannot be given '*'; list its arguments", name));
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
