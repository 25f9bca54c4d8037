// A stand-in is (kStandInMark, name) for a name, and (kStandInMark, name, names, arguments) for a
// call, where the last few arguments have the names. A set is a call of kStandInBraces.

#include "core/rules/object_notation.h"

#include <gmpxx.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "core/rules/ir/word.h"

namespace zermelo::rules {
namespace {

constexpr std::string_view kStandInMark = "\x01object";
constexpr std::string_view kStandInBraces = "{}";

class StandInWriter {
 public:
  StandInWriter(const Node& setting, std::span<const Variable> variables) {
    for (const Variable& variable : variables) bound_.insert(variable.name);
    Walk(setting, [&](const Node& node) {
      if (node.kind != Syntax::kForClause && node.kind != Syntax::kNamed) return;
      Walk(node[0], [&](const Node& target) { bound_.insert(target.text); });
    });
  }

  // `is_written_out` says that the node's value goes into the setting's as it stands.
  Node Rewrite(Node node, bool is_written_out) const {
    if (node.kind == Syntax::kDecimal) {
      return {Syntax::kFloat, node.place, mpz_class(node.text, 16).get_str() + "e-6"};
    }
    if (node.kind == Syntax::kName && is_written_out && IsBareWord(node.text)) {
      return StandIn(node.place, node.text, {});
    }
    if (node.kind == Syntax::kAttribute) {
      if (const auto name = NameOfClass(node)) return StandIn(node.place, *name, {});
    }
    if (node.kind == Syntax::kCall) {
      if (const auto name = NameOfClass(node[0])) return Call(std::move(node), *name);
    }
    const bool is_display = node.kind == Syntax::kTuple || node.kind == Syntax::kList ||
                            node.kind == Syntax::kSet || node.kind == Syntax::kDict;
    for (Node& child : node.children) {
      // Arithmetic needs a real Fraction, and no stand-in.
      if ((node.kind == Syntax::kUnary || node.kind == Syntax::kBinary) &&
          child.kind == Syntax::kCall && NameOfClass(child[0]) == "Fraction") {
        child.children[0] = {Syntax::kHidden, child.place, "_fractions_Fraction"};
      }
      child = Rewrite(std::move(child), is_written_out && is_display);
    }
    if (node.kind != Syntax::kSet || !is_written_out) return node;
    const Place place = node.place;
    node.kind = Syntax::kTuple;
    return StandIn(place, std::string(kStandInBraces), {{Syntax::kTuple, place}, std::move(node)});
  }

 private:
  static Node StandIn(const Place& place, const std::string& name, std::vector<Node> rest) {
    rest.insert(rest.begin(),
                {{Syntax::kText, place, std::string(kStandInMark)}, {Syntax::kText, place, name}});
    return {Syntax::kTuple, place, "", std::move(rest)};
  }

  bool IsBareWord(const std::string& name) const {
    return !bound_.contains(name) && name != "true" && name != "false" &&
           std::ranges::count(kOutcomeNames, name) == 0;
  }

  // "Piece" or "Colour.DARK".
  std::optional<std::string> NameOfClass(const Node& node) const {
    const Node& head = node.kind == Syntax::kAttribute ? node[0] : node;
    if (head.kind != Syntax::kName || bound_.contains(head.text)) return std::nullopt;
    if (!absl::ascii_isupper(head.text[0]) && head.text != "deque" && head.text != "defaultdict") {
      return std::nullopt;
    }
    return &head == &node ? head.text : head.text + "." + node.text;
  }

  Node Call(Node call, const std::string& name) const {
    Node names = {Syntax::kTuple, call.place};
    Node arguments = names;
    for (Node& argument : std::span(call.children).subspan(1)) {
      if (argument.kind == Syntax::kDoubleStar) {
        argument.place.Fail("a setting cannot give a class ** arguments; write each as name=value");
      }
      if (argument.kind == Syntax::kKeyword) {
        names.children.push_back({Syntax::kText, argument.place, argument.text});
        arguments.children.push_back(Rewrite(std::move(argument.children[0]), true));
      } else {
        arguments.children.push_back(Rewrite(std::move(argument), true));
      }
    }
    return StandIn(call.place, name, {std::move(names), std::move(arguments)});
  }

  std::set<std::string> bound_;
};

bool IsStandIn(const Datum& value) {
  const std::vector<Datum>& parts = value.items;
  if (value.kind != Datum::Kind::kTuple || parts.size() < 2 || parts[0].text != kStandInMark) {
    return false;
  }
  return parts.size() == 2 || (parts.size() == 4 && parts[2].items.size() <= parts[3].items.size());
}

}  // namespace

Node WithStandIns(Node setting, std::span<const Variable> variables) {
  const StandInWriter writer(setting, variables);
  return writer.Rewrite(std::move(setting), true);
}

void PutStandIns(Datum& value) {
  for (Datum& item : value.items) PutStandIns(item);
  if (value.kind != Datum::Kind::kObject) return;
  const bool is_number = value.text == "Fraction" || value.text == "complex";
  if (is_number && value.form == Datum::Form::kCall) return;
  std::vector<Datum> parts = {Datum::Text(std::string(kStandInMark)), Datum::Text(value.text)};
  if (value.form != Datum::Form::kName) {
    Datum& names = parts.emplace_back(Datum::Collection(Datum::Kind::kTuple, {}));
    for (const std::string& name : value.names) names.items.push_back(Datum::Text(name));
    parts.push_back(Datum::Collection(Datum::Kind::kTuple, std::move(value.items)));
  }
  value = Datum::Collection(Datum::Kind::kTuple, std::move(parts));
}

void ReplaceStandIns(Datum& value) {
  for (Datum& item : value.items) ReplaceStandIns(item);
  if (!IsStandIn(value)) return;
  std::vector<Datum> parts = std::move(value.items);
  if (parts.size() == 4 && parts[1].text == kStandInBraces) {
    value = Datum::Collection(Datum::Kind::kSet, std::move(parts[3].items));
    return;
  }
  value = Datum::Name(std::move(parts[1].text));
  if (parts.size() == 2) return;
  value.form = Datum::Form::kCall;
  for (Datum& name : parts[2].items) value.names.push_back(std::move(name.text));
  value.items = std::move(parts[3].items);
}

bool HoldsObjects(const Datum& value) {
  return value.kind == Datum::Kind::kObject || std::ranges::any_of(value.items, HoldsObjects);
}

}  // namespace zermelo::rules
