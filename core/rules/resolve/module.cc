#include "core/rules/resolve/module.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/base/text.h"

namespace zermelo::rules {
namespace {

bool ReturnsGenerator(const Module& file, const Def& def) {
  constexpr auto kLazyBuiltins = std::to_array<std::string_view>(
      {"combinations", "enumerate", "permutations", "product", "reversed", "zip"});
  if (def.returns != 1 || def.body().children.back().kind != Syntax::kReturn) return false;
  const Node& value = def.body().children.back()[0];
  if (value.kind != Syntax::kCall) return value.kind == Syntax::kGenerator;
  if (const Def* callee = file.FindDef(value[0].text)) return callee->yields > 0;
  return std::ranges::count(kLazyBuiltins, value[0].text) > 0;
}

[[noreturn]] void FailDefinedTwice(const Node& node) {
  node.place.Fail(fmt::format("{} is defined twice; rename one of them", Quote(node.text)));
}

void ListDefsAndVariables(Module& file) {
  std::vector<const Node*> assigned = AssignedIn(file.tree);
  Walk(file.tree, [&](const Node& node) {
    if (node.kind == Syntax::kOuterName && node.text == "global")
      assigned.push_back(node.children.data());
  });
  NameMap<int> bindings;
  for (const Node* name : assigned) ++bindings[name->text];
  std::set<std::string_view> defined;
  for (const Node& statement : file.tree.children) {
    if (statement.kind != Syntax::kDef && statement.kind != Syntax::kClass) continue;
    if (!defined.insert(statement.text).second) FailDefinedTwice(statement);
    if (statement.kind == Syntax::kClass && statement.text == "State") {
      if (bindings["State"] > 1) FailDefinedTwice(statement);
      file.state = &statement;
    }
    if (statement.kind == Syntax::kClass || bindings[statement.text] > 1 ||
        !statement[3].children.empty())
      continue;
    for (const Node* parameter :
         file.defs.emplace(statement.text, Def(statement)).first->second.parameters) {
      if (!(*parameter)[0].absent()) file.hidden.emplace(parameter, file.slots++);
    }
  }
  for (const Node* name : assigned) {
    if (!file.Defines(name->text)) file.variables.emplace(name->text, file.slots++);
  }
  for (auto& entry : file.defs)
    entry.second.returns_generator = ReturnsGenerator(file, entry.second);
}

void ListMembers(Module& file, const Node& definition) {
  std::map<const Node*, const Node*> annotated;
  for (const Node& statement : definition[2].children) {
    if (statement.kind == Syntax::kField) annotated[statement.children.data()] = &statement;
  }
  std::vector<ClassMember>& members = file.classes[&definition];
  NameMap<size_t> indexes;
  for (const Node* name : AssignedIn(definition[2])) {
    const auto [index, is_new] = indexes.emplace(name->text, members.size());
    if (is_new) members.push_back({name->text, file.slots++});
    ClassMember& member = members[index->second];
    const auto field = annotated.find(name);
    member.is_annotated = member.is_annotated || field != annotated.end();
    member.has_value =
        member.has_value || field == annotated.end() || !(*field->second)[2].absent();
  }
}

// A name in capitals, with no annotation, is a constant of the class, unless some call sets it.
void ListFields(Module& file) {
  std::set<std::string_view> keywords;
  Walk(file.tree, [&](const Node& node) {
    if (node.kind == Syntax::kKeyword) keywords.insert(node.text);
  });
  constexpr uint32_t kSlotsPerField = 3;
  for (const Node& statement : (*file.state)[2].children) {
    if (statement.kind == Syntax::kField) {
      file.fields.push_back({&statement, &statement[0], &statement[1],
                             statement[2].absent() ? nullptr : &statement[2]});
    } else if (IsPlainAssignment(statement) && !statement[0].text.starts_with("__") &&
               (absl::AsciiStrToUpper(statement[0].text) != statement[0].text ||
                keywords.contains(statement[0].text))) {
      file.fields.push_back({&statement, &statement[0], nullptr, &statement[1]});
    } else {
      continue;
    }
    file.hidden.emplace(&statement, std::exchange(file.slots, file.slots + kSlotsPerField));
  }
}

constexpr auto kComparisons = std::to_array<std::string_view>(
    {"__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__", "__contains__", "__delitem__"});

bool TellsBoolsFromInts(const Node& node) {
  if (node.kind == Syntax::kRelation)
    return node.text.starts_with("is") && node[0].kind == Syntax::kConstant &&
           node[0].text != "None";
  if (node.kind != Syntax::kCall || (node[0].text != "isinstance" && node[0].text != "type"))
    return false;
  bool names_bool = node[0].text == "type";
  Walk(node.children.back(),
       [&](const Node& inner) { names_bool = names_bool || inner.IsName("bool"); });
  return names_bool;
}

bool NamesPoints(const Node& node) {
  const auto is_points = [](const Node& key) {
    return key.kind == Syntax::kText && key.text == "points";
  };
  if (node.kind == Syntax::kCall) {
    return (node[0].IsName("dict") || node[0].IsName("move")) &&
           std::ranges::any_of(node.children, [](const Node& argument) {
             return argument.kind == Syntax::kKeyword && argument.text == "points";
           });
  }
  if (node.kind == Syntax::kAssign) return node[0].kind == Syntax::kIndex && is_points(node[0][1]);
  return node.kind == Syntax::kDict &&
         std::ranges::any_of(node.children, [&](const Node& entry) { return is_points(entry[0]); });
}

void NoteImport(Module& file, const Node& import) {
  const std::string& source = import[0].text;
  if (import.text == "*") {
    file.whole_imports.push_back(source.substr(0, source.find('.')));
  } else {
    file.imports[import.text] = import.children.data();
  }
}

}  // namespace

Module::Module(std::string name, std::string_view text, Reason blame)
    : source(std::move(name), text, blame), tree(ParseFile(source)) {
  ListDefsAndVariables(*this);
  for (const Node& statement : tree.children) {
    for (const auto& parameter : ParametersSetBy(statement))
      hidden.emplace(parameter.second, slots++);
  }
  if (state != nullptr) ListFields(*this);
  Walk(tree, [&](const Node& node) {
    using enum Syntax;
    if (node.kind == kClass) ListMembers(*this, node);
    if (node.kind == kName && std::ranges::count(kComparisons, node.text) > 0)
      defines_comparisons = true;
    if (node.IsName("__eq__") || node.IsName("__ne__")) defines_equality = true;
    tells_bools_from_ints = tells_bools_from_ints || TellsBoolsFromInts(node);
    names_points = names_points || NamesPoints(node);
    if (node.kind == kImport) NoteImport(*this, node);
    if (node.kind == kAttribute || node.kind == kKeyword || node.kind == kText)
      words.insert(node.text);
    if (node.kind == kCall && node[0].IsName("parts") && !Defines("parts")) calls_parts = true;
  });
}

const Def* Module::FindDef(std::string_view name) const {
  const auto found = defs.find(name);
  return found == defs.end() ? nullptr : &found->second;
}

bool Module::Defines(std::string_view name) const {
  return variables.contains(name) || defs.contains(name);
}

std::vector<std::pair<const Node*, const Node*>> ParametersSetBy(const Node& statement) {
  if (statement.kind != Syntax::kAssign || statement.children.size() != 2) return {};
  const auto each = [](const Node& side) {
    return side.kind == Syntax::kTuple ? std::span(side.children) : std::span(&side, 1);
  };
  const std::span<const Node> names = each(statement[0]);
  const std::span<const Node> calls = each(statement[1]);
  std::vector<std::pair<const Node*, const Node*>> parameters;
  for (size_t i = 0; i < names.size() && names.size() == calls.size(); ++i) {
    if (names[i].kind == Syntax::kStar || calls[i].kind == Syntax::kStar) return {};
    if (names[i].kind != Syntax::kName || calls[i].kind != Syntax::kCall) continue;
    const Node& callee = calls[i][0];
    if (callee.text != "param" ||
        (callee.kind != Syntax::kName && callee.kind != Syntax::kAttribute))
      continue;
    parameters.emplace_back(&names[i], &calls[i]);
  }
  return parameters;
}

}  // namespace zermelo::rules
