// Runs every case of every file in tests/data/cases, but those marked "heavy". A case is
// {"args": [...], "expect": {...}, "source": "where the answer comes from"}. The client runs with
// --json in tests/data, and `expect` names fields of its last line, or these views of its output:
//
//   exit       the exit status (default 0)
//   stderr     texts that the error message must contain
//   winning    analyze: the moves that win for the position's winner, in order
//   verdicts   analyze: {move: winner}
//   distances  analyze --fastest: {move: distance} for the winning moves
//   values     sweep: each row's value
//   at         sweep: each row's swept values, joined by ':'

#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "absl/strings/str_join.h"
#include "tests/e2e/process.h"
#include "tests/e2e/words.h"

namespace zermelo::e2e {
namespace {

using google::protobuf::Value;

// Numbers become strings, which lose no digits and compare equal to proto3's 64-bit integers.
Value ParseJson(std::string_view json) {
  std::string quoted;
  for (size_t at = 0; at < json.size();) {
    size_t end = at + 1;
    const bool is_number = json[at] == '-' || std::isdigit(json[at]) != 0;
    if (is_number) end = json.find_first_not_of("0123456789+-.eE", at);
    if (json[at] == '"') {
      while (json.at(end) != '"') end += json[end] == '\\' ? 2 : 1;
      ++end;
    }
    const std::string token(json.substr(at, end - at));
    quoted += is_number ? '"' + token + '"' : token;
    at = end;
  }
  Value value;
  if (!google::protobuf::util::JsonStringToMessage(quoted, &value).ok()) {
    throw std::runtime_error("not JSON: " + quoted.substr(0, 200));
  }
  return value;
}

const Value& Field(const Value& object, const std::string& name) {
  const auto& fields = object.struct_value().fields();
  return fields.contains(name) ? fields.at(name) : Value::default_instance();
}

std::string List(const Words& items) { return '[' + absl::StrJoin(items, ", ") + ']'; }

std::string Map(const std::map<std::string, std::string>& items) {
  return '{' + absl::StrJoin(items, ", ", absl::PairFormatter(": ")) + '}';
}

std::string Plain(const Value& value);

Words Items(const Value& list) {
  Words items;
  for (const Value& item : list.list_value().values()) items.push_back(Plain(item));
  return items;
}

// The form in which values are compared.
std::string Plain(const Value& value) {
  if (value.has_string_value()) return value.string_value();
  if (value.has_bool_value()) return value.bool_value() ? "True" : "False";
  if (value.has_list_value()) return List(Items(value));
  if (!value.has_struct_value()) return "None";
  std::map<std::string, std::string> fields;
  for (const auto& [name, field] : value.struct_value().fields()) fields[name] = Plain(field);
  return Map(fields);
}

std::map<std::string, std::string> MoveViews(const Value& result) {
  Words winning;
  std::map<std::string, std::string> verdicts;
  std::map<std::string, std::string> distances;
  for (const Value& move : Field(result, "moves").list_value().values()) {
    const std::string label = Plain(Field(move, "move"));
    verdicts[label] = Plain(Field(move, "winner"));
    if (verdicts[label] != Plain(Field(result, "winner"))) continue;
    winning.push_back(label);
    distances[label] = Plain(Field(move, "distance"));
  }
  return {{"winning", List(winning)}, {"verdicts", Map(verdicts)}, {"distances", Map(distances)}};
}

std::map<std::string, std::string> RowViews(const std::vector<Value>& rows,
                                            const Words& arguments) {
  Words values;
  Words places;
  for (const Value& row : rows) {
    values.push_back(Plain(Field(row, "value")));
    Words swept;
    for (const std::string& word : arguments) {
      const Value& at = Field(Field(row, "at"), word.substr(0, word.find('=')));
      if (at.has_string_value()) swept.push_back(Plain(at));
    }
    places.push_back(absl::StrJoin(swept, ":"));
  }
  return {{"values", List(values)}, {"at", List(places)}};
}

struct Case {
  std::string name;
  Words arguments;
  Value expect;

  friend std::ostream& operator<<(std::ostream& out, const Case& test) { return out << test.name; }
};

std::vector<Case> LightCases() {
  const std::filesystem::directory_iterator folder(ZERMELO_SOURCE_DIR "/tests/data/cases");
  std::vector<Case> cases;
  for (const auto& path : std::set<std::filesystem::path>(begin(folder), end(folder))) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    const Value all = ParseJson(text.str());
    int number = 0;
    for (const Value& each : all.list_value().values()) {
      const std::string name = path.stem().string() + '_' + std::to_string(++number);
      if (Field(each, "heavy").bool_value()) continue;
      cases.push_back({name, Items(Field(each, "args")), Field(each, "expect")});
    }
  }
  return cases;
}

class Cases : public testing::TestWithParam<Case> {};

TEST_P(Cases, Answer) {
  auto [name, arguments, expect] = GetParam();
  SCOPED_TRACE(absl::StrJoin(arguments, " "));
  arguments.emplace_back("--json");
  const Finished run = RunClient(arguments);
  const Value& exit = Field(expect, "exit");
  ASSERT_EQ(std::to_string(run.status), exit.has_string_value() ? Plain(exit) : "0") << run.err;
  for (const std::string& text : Items(Field(expect, "stderr"))) {
    EXPECT_THAT(run.err, testing::HasSubstr(text));
  }

  std::vector<Value> rows;
  std::istringstream lines(run.out);
  for (std::string line; std::getline(lines, line);) rows.push_back(ParseJson(line));
  Value result;
  if (!rows.empty()) {
    result = rows.back();
    rows.pop_back();
  }
  auto views = MoveViews(result);
  views.merge(RowViews(rows, arguments));
  for (const auto& [key, wanted] : expect.struct_value().fields()) {
    if (key == "exit" || key == "stderr") continue;
    EXPECT_EQ(views.contains(key) ? views[key] : Plain(Field(result, key)), Plain(wanted)) << key;
  }
}

INSTANTIATE_TEST_SUITE_P(Light, Cases, testing::ValuesIn(LightCases()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace zermelo::e2e
