#include "server/answers/states.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/query/state.h"
#include "core/rules/ir/word.h"
#include "proto/wire/utf8.h"

namespace zermelo::server {
namespace {

using FieldMap = google::protobuf::Map<std::string, v1::Value>;
using ValueList = google::protobuf::RepeatedPtrField<v1::Value>;

constexpr ptrdiff_t kMostValuesInAnswer = 1'000'000;
constexpr ptrdiff_t kMostValuesInState = 100'000;  // Far below the 4 MB that a caller takes.
constexpr size_t kBudgetBytesPerValue = 256;       // Some times what a value takes.
constexpr size_t kTextBytesPerValue = 16;
constexpr ptrdiff_t kValuesPerPosition = 16;  // What it costs even if it is empty.
constexpr int kMostDepth = 16;  // A level is up to three messages, of which parsers take 64 or 100.

[[noreturn]] void RefuseValue(const std::string& field, const std::string& why) {
  throw Error(Reason::kBadSetting, fmt::format("the start's field {} {}", Quote(field), why));
}

Datum ReadValue(const std::string& field, const v1::Value& value);

Datum ReadItems(const std::string& field, Datum::Kind kind, const ValueList& values) {
  Datum datum = {.kind = kind};
  for (const v1::Value& value : values) datum.items.push_back(ReadValue(field, value));
  return datum;
}

Datum ReadDict(const std::string& field, const v1::Dict& dict) {
  if (dict.keys_size() != dict.values_size())
    RefuseValue(field, "has a dict whose keys and values differ in number");
  Datum datum = {.kind = Datum::Kind::kDict};
  for (int i = 0; i < dict.keys_size(); ++i) {
    datum.items.push_back(ReadValue(field, dict.keys(i)));
    datum.items.push_back(ReadValue(field, dict.values(i)));
  }
  return datum;
}

Datum ReadInstance(const std::string& field, const v1::Instance& instance) {
  Datum datum = ReadItems(field, Datum::Kind::kObject, instance.arguments());
  datum.text = instance.type();
  datum.form = datum.items.empty() ? Datum::Form::kAttributes : Datum::Form::kCall;
  std::map<std::string, const v1::Value*> sorted;
  for (const auto& [name, value] : instance.attributes()) sorted[name] = &value;
  for (const auto& [name, value] : sorted) {
    datum.names.push_back(name);
    datum.items.push_back(ReadValue(field, *value));
  }
  return datum;
}

Datum ReadValue(const std::string& field, const v1::Value& value) {
  switch (value.kind_case()) {
    case v1::Value::kInteger:
      if (auto number = Integer::Parse(value.integer())) return Datum::Int(*std::move(number));
      RefuseValue(field,
                  fmt::format("has {}, which is no decimal integer", Quote(value.integer())));
    case v1::Value::kBoolean:
      return Datum::Bool(value.boolean());
    case v1::Value::kText:
      return Datum::Text(value.text());
    case v1::Value::kNone:
      return {.kind = Datum::Kind::kNone};
    case v1::Value::kList:
      return ReadItems(field, Datum::Kind::kList, value.list().items());
    case v1::Value::kTuple:
      return ReadItems(field, Datum::Kind::kTuple, value.tuple().items());
    case v1::Value::kSet:
      return ReadItems(field, Datum::Kind::kSet, value.set().items());
    case v1::Value::kFrozenset:
      return ReadItems(field, Datum::Kind::kFrozenSet, value.frozenset().items());
    case v1::Value::kDict:
      return ReadDict(field, value.dict());
    case v1::Value::kName:
      if (std::ranges::count(rules::kOutcomeNames, value.name()) == 0)
        return Datum::Name(value.name());
      return {.kind = Datum::Kind::kOutcome, .text = value.name()};
    case v1::Value::kInstance:
      return ReadInstance(field, value.instance());
    default:
      RefuseValue(field, "has a value of no kind; give it as integer, text, list or the like");
  }
}

NamedData ReadFields(const FieldMap& fields) {
  NamedData data;
  for (const auto& [name, value] : fields) data[name] = ReadValue(name, value);
  return data;
}

// Writes the values of one state, and stops once that is sure to be left out.
class ValueWriter {
 public:
  void Write(const NamedData& fields, FieldMap& message) {
    for (const auto& [name, value] : fields) Write(value, 0, message[name]);
  }

  ptrdiff_t count() const { return count_; }
  bool is_whole() const { return is_whole_ && count_ <= kMostValuesInState; }

 private:
  void Write(const Datum& datum, int depth, v1::Value& value) {
    count_ += 1 + static_cast<ptrdiff_t>((datum.number.heap_bytes() + datum.text.size()) /
                                         kTextBytesPerValue);
    if (depth > kMostDepth || wire::ValidUtf8(datum.text) != datum.text) is_whole_ = false;
    if (!is_whole()) return;
    switch (datum.kind) {
      case Datum::Kind::kInt:
        value.set_integer(datum.number.ToString());
        break;
      case Datum::Kind::kBool:
        value.set_boolean(datum.number != 0);
        break;
      case Datum::Kind::kText:
        value.set_text(datum.text);
        break;
      case Datum::Kind::kNone:
        value.set_none(google::protobuf::NULL_VALUE);
        break;
      case Datum::Kind::kList:
        WriteItems(datum, depth, *value.mutable_list());
        break;
      case Datum::Kind::kTuple:
        WriteItems(datum, depth, *value.mutable_tuple());
        break;
      case Datum::Kind::kSet:
        WriteItems(datum, depth, *value.mutable_set());
        break;
      case Datum::Kind::kFrozenSet:
        WriteItems(datum, depth, *value.mutable_frozenset());
        break;
      case Datum::Kind::kDict:
        WriteEntries(datum, depth, *value.mutable_dict());
        break;
      case Datum::Kind::kOutcome:
      case Datum::Kind::kObject:
        datum.form == Datum::Form::kName ? value.set_name(datum.text)
                                         : WriteInstance(datum, depth, *value.mutable_instance());
        break;
      default:
        is_whole_ = false;
    }
  }

  void WriteItems(const Datum& datum, int depth, v1::Values& values) {
    for (const Datum& item : datum.items) Write(item, depth + 1, *values.add_items());
  }

  void WriteEntries(const Datum& datum, int depth, v1::Dict& dict) {
    for (size_t i = 0; i < datum.items.size(); ++i)
      Write(datum.items[i], depth + 1, i % 2 == 0 ? *dict.add_keys() : *dict.add_values());
  }

  void WriteInstance(const Datum& datum, int depth, v1::Instance& instance) {
    instance.set_type(datum.text);
    const size_t unnamed = datum.items.size() - datum.names.size();
    for (size_t i = 0; i < datum.items.size(); ++i) {
      Write(datum.items[i], depth + 1,
            i < unnamed ? *instance.add_arguments()
                        : (*instance.mutable_attributes())[datum.names[i - unnamed]]);
    }
  }

  ptrdiff_t count_ = 0;
  bool is_whole_ = true;
};

}  // namespace

StateData FromProto(const v1::State& message) {
  if (message.turn() > 1) {
    throw Error(Reason::kBadSetting,
                "the start's turn must be 0 (the first player) or 1 (the second)");
  }
  if (!message.has_turn() && message.fields().empty() && message.parts().empty()) {
    throw Error(
        Reason::kBadSetting,
        "the start is empty; if an answer left its state out, reach the position with `after`");
  }
  StateData state = {.turn = static_cast<int>(message.turn())};
  if (!message.fields().empty()) state.fields = ReadFields(message.fields());
  for (const v1::StatePart& part : message.parts())
    state.parts.push_back(ReadFields(part.fields()));
  return state;
}

std::optional<v1::State> ToProto(const StateData& state, ptrdiff_t* count) {
  v1::State message;
  message.set_turn(state.turn);
  ValueWriter writer;
  if (state.fields) writer.Write(*state.fields, *message.mutable_fields());
  for (const NamedData& part : state.parts)
    writer.Write(part, *message.add_parts()->mutable_fields());
  if (count != nullptr) *count += writer.count();
  if (!writer.is_whole()) return std::nullopt;
  return message;
}

StateWriter::StateWriter(const GameInstance& instance, const v1::Query& query, Use use)
    : instance_(instance),
      are_wanted_(use == Use::kMany ? query.detail() == v1::DETAIL_ALL : WantsStates(query)),
      room_(std::min(
          kMostValuesInAnswer,
          static_cast<ptrdiff_t>(instance.budget().memory().limit() / kBudgetBytesPerValue))) {}

bool StateWriter::Admit(std::string_view text) {
  room_ -= kValuesPerPosition + static_cast<ptrdiff_t>(text.size() / kTextBytesPerValue);
  if (room_ < 0) Warn("The answer is large, so its later moves do not say where they lead.");
  return room_ >= 0;
}

std::optional<v1::State> StateWriter::Make(PositionView position) {
  if (!are_wanted_) return std::nullopt;
  const std::optional<StateData> state = room_ > 0 ? StateOf(instance_, position) : std::nullopt;
  ptrdiff_t count = kValuesPerPosition;
  std::optional<v1::State> message = state ? ToProto(*state, &count) : std::nullopt;
  room_ -= count;
  if (message && room_ >= 0) return message;
  Warn(room_ < 0 ? "The answer is large, so its later positions have no state."
                 : "A position has no state, since it is too large or too deep, or holds what is "
                   "not data.");
  return std::nullopt;
}

void StateWriter::Warn(const char* warning) const {
  instance_.budget().progress().AddWarning(warning);
}

}  // namespace zermelo::server
