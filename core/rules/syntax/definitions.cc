// The parser's functions, lambdas and classes.

#include <fmt/core.h>

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/text.h"
#include "core/rules/syntax/parser.h"

namespace zermelo::rules {
namespace {

void CheckParameterList(const Node& parameters) {
  std::set<std::string_view> names;
  bool has_default = false;
  bool has_star = false;
  for (const Node& parameter : parameters.children) {
    if (parameter.absent()) continue;
    const Place& place = parameter.place;
    if (parameter.kind == Syntax::kStar && std::exchange(has_star, true)) {
      place.Fail("only one parameter can have a '*'");
    }
    if (!names.insert(parameter.text).second) {
      place.Fail(fmt::format("two parameters are called {}; rename one", Quote(parameter.text)));
    }
    if (parameter.kind == Syntax::kDoubleStar && &parameter != &parameters.children.back()) {
      place.Fail("a parameter with '**' must come last; move it");
    }
    if (parameter.kind != Syntax::kKeyword || has_star) continue;
    if (has_default && parameter[0].absent()) {
      place.Fail("a parameter without a default cannot follow one with a default; move it forward");
    }
    has_default = !parameter[0].absent();
  }
}

// A State's `def __init__(self)` that only sets attributes is a list of its fields.
void AddFieldsOfInit(Node init, Node& body) {
  for (Node& line : init.children[2].children) {
    if (line.kind == Syntax::kEvaluate && line[0].kind == Syntax::kText) continue;
    const bool sets_field = init[1].children.size() == 1 && line.kind == Syntax::kAssign &&
                            line.children.size() == 2 && line[0].kind == Syntax::kAttribute &&
                            line[0][0].IsName(init[1][0].text);
    if (!sets_field)
      line.place.Fail(
          "State's __init__ can only give its fields start values; write each in the class, as n = "
          "0");
    Adopt(body,
          Make(Syntax::kAssign, line.place, "", Make(Syntax::kName, line[0].place, line[0].text),
               std::move(line.children[1])));
  }
}

// Splits `a = b = 0` and `x, y = 1, 2` into a statement for each name.
Node WithOneFieldInEach(Node body) {
  Node split = Make(Syntax::kBlock, body.place);
  for (Node& statement : body.children) {
    if (statement.kind == Syntax::kDef && statement.text == "__init__") {
      AddFieldsOfInit(std::move(statement), split);
      continue;
    }
    if (statement.kind != Syntax::kAssign) {
      Adopt(split, std::move(statement));
      continue;
    }
    constexpr size_t kMostCopies = 8;
    if (statement.children.size() > kMostCopies + 1)
      statement.place.Fail("give each of these fields a line of its own");
    const Node& value = statement.children.back();
    for (const Node& target : std::span(statement.children).first(statement.children.size() - 1)) {
      if (target.kind != Syntax::kTuple) {
        Adopt(split, Make(Syntax::kAssign, target.place, "", target, value));
      } else if (value.kind == Syntax::kTuple && value.children.size() == target.children.size()) {
        for (size_t i = 0; i < target.children.size(); ++i)
          Adopt(split, Make(Syntax::kAssign, target[i].place, "", target[i], value[i]));
      } else {
        target.place.Fail("give each of these fields a start value of its own: x = START[0]");
      }
    }
  }
  return split;
}

// A kDef, a kLambda or a kClass, whose `header` holds its parameters or its bases.
Node MakeDefinition(Syntax kind, Node name, Node header, Node body, Node decorators) {
  const Place place = name.place;
  const std::string text = name.text;
  return Make(kind, place, text, std::move(name), std::move(header), std::move(body),
              std::move(decorators));
}

}  // namespace

// A def or a class, with its decorators.
Node Parser::Definition() {
  Node decorators = Make(Syntax::kBlock, Here());
  while (Accept("@")) {
    Adopt(decorators, Expression());
    if (!Accept(Token::Kind::kNewline)) Unexpected("the end of the line");
  }
  return At("class") ? Class(std::move(decorators)) : Def(std::move(decorators));
}

// An async def is refused in its body, and so only if it is called.
Node Parser::Def(Node decorators) {
  const Place start = Here();
  const bool is_async = Accept("async");
  if (!Accept("def")) Unexpected("a def or a class");
  Node name = Name();
  Expect("(");
  Node parameters = Parameters(")");
  ExpectCloser(")");
  if (Accept("->")) SkipAnnotation();
  Node body;
  if (is_async) {
    SkipClause();
    body = Make(Syntax::kBlock, start, "", Make(Syntax::kRefused, start, kNoAsync));
  } else {
    const Context outer = std::exchange(context_, {.in_function = true});
    body = Block();
    context_ = outer;
  }
  return MakeDefinition(Syntax::kDef, std::move(name), std::move(parameters), std::move(body),
                        std::move(decorators));
}

Node Parser::Lambda() {
  const Place place = Here();
  Take();
  Node parameters = Parameters(":");
  Expect(":");
  const Place start = Here();
  Node body = Make(Syntax::kBlock, start, "", Make(Syntax::kReturn, start, "", Expression()));
  return MakeDefinition(Syntax::kLambda, Make(Syntax::kName, place, "<lambda>"),
                        std::move(parameters), std::move(body), Make(Syntax::kBlock, place));
}

// Stops before `closer`.
Node Parser::Parameters(std::string_view closer) {
  Node parameters = Make(Syntax::kBlock, Here());
  while (!At(closer)) {
    Adopt(parameters, Accept("/") ? Node() : Parameter(/*may_be_annotated=*/closer == ")"));
    if (!Accept(",")) break;
  }
  CheckParameterList(parameters);
  return parameters;
}

Node Parser::Parameter(bool may_be_annotated) {
  Node parameter = Make(Syntax::kKeyword, Here());
  if (Accept("*")) {
    parameter.kind = Syntax::kStar;
  } else if (Accept("**")) {
    parameter.kind = Syntax::kDoubleStar;
  }
  if (parameter.kind != Syntax::kStar || !At(",")) parameter.text = ExpectName();
  if (may_be_annotated && Accept(":")) SkipAnnotation();
  Adopt(parameter, parameter.kind == Syntax::kKeyword && Accept("=") ? Expression() : Node());
  return parameter;
}

Node Parser::Class(Node decorators) {
  if (context_.in_function || context_.in_class) {
    return RefuseCompound("define classes at the top level");
  }
  Take();
  Node name = Name();
  Node bases = Make(Syntax::kBlock, Here());
  if (At("(")) Arguments(bases);
  const Context outer = std::exchange(context_, {.in_class = true});
  Node body = Block(/*has_fields=*/true);
  context_ = outer;
  if (name.text == "State") body = WithOneFieldInEach(std::move(body));
  return MakeDefinition(Syntax::kClass, std::move(name), std::move(bases), std::move(body),
                        std::move(decorators));
}

}  // namespace zermelo::rules
