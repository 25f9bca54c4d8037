#include "client/json.h"

#include <fmt/core.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/wrappers.pb.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "client/error.h"

namespace zermelo::client {
namespace {

using google::protobuf::Message;

// What is left of the subject of a sweep, which is about no one position.
constexpr const char* kNoPosition =
    R"(,"parameters":[],"scored":false,"start":"","turn":"PLAYER_UNSPECIFIED")";

std::string Json(const Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = true;
  std::string json;
  if (const auto status = MessageToJsonString(message, &json, options); !status.ok()) {
    throw Error(Exit::kFault, "cannot write JSON: " + status.ToString());
  }
  return json;
}

// The message's fields, each after a comma.
std::string Members(const Message& message) {
  std::string json = Json(message);
  json.front() = ',';
  json.pop_back();
  // An empty list would say of these "there are none" where it means "not given". A bare quotation
  // mark cannot come from inside a string.
  return absl::StrReplaceAll(json,
                             {{R"(,"steps":[])", ""}, {R"(,"by_ply":[])", ""}, {kNoPosition, ""}});
}

std::string Object(std::string_view members) { return fmt::format("{{{}}}\n", members.substr(1)); }

const Message& Chosen(const Message& message, const std::string& oneof) {
  const auto* reflection = message.GetReflection();
  const auto* field =
      reflection->GetOneofFieldDescriptor(message, message.GetDescriptor()->FindOneofByName(oneof));
  if (field == nullptr) throw Error(Exit::kFault, "the server sent an unknown kind of " + oneof);
  return reflection->GetMessage(message, field);
}

}  // namespace

std::string JsonString(const std::string& text) {
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (std::ranges::all_of(text, is_plain)) return '"' + text + '"';  // Far faster, for sweeps.
  google::protobuf::StringValue value;
  value.set_value(text);
  return Json(value);
}

std::string JsonLine(const Message& message) { return Object(Members(message)); }

std::string JsonLine(const v1::Row& row) { return JsonLine(Chosen(row, "row")); }

std::string JsonLine(const v1::Result& result) {
  v1::Result rest = result;
  rest.clear_answer();
  rest.clear_subject();
  return Object(Members(Chosen(result, "answer")) + Members(result.subject()) + Members(rest));
}

}  // namespace zermelo::client
