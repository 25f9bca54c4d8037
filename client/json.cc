#include "client/json.h"

#include <fmt/format.h>
#include <google/protobuf/type.pb.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver_util.h>
#include <google/protobuf/wrappers.pb.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "client/error.h"
#include "proto/wire/serialize.h"

namespace zermelo::client {
namespace {

using google::protobuf::Message;

// What these would say, such as that there are no steps, is only that they are not given.
constexpr std::array kMembersNotGiven = {R"("steps":[])",   R"("by_ply":[])",
                                         R"("players":[])", R"("by":[])",
                                         R"("parts":[])",   R"("winner":"WINNER_UNSPECIFIED")"};

// For each message, the writer asks for the type of every field that it could have. Describing
// those anew takes longer than writing a row.
class CachingResolver final : public google::protobuf::util::TypeResolver {
 public:
  using Status = google::protobuf::util::Status;

  Status ResolveMessageType(const std::string& url, google::protobuf::Type* type) override {
    if (const auto known = types_.find(url); known != types_.end()) {
      *type = known->second;
      return {};
    }
    Status status = plain_->ResolveMessageType(url, type);
    if (status.ok()) types_[url] = *type;
    return status;
  }

  Status ResolveEnumType(const std::string& url, google::protobuf::Enum* type) override {
    return plain_->ResolveEnumType(url, type);
  }

 private:
  std::unique_ptr<TypeResolver> plain_{google::protobuf::util::NewTypeResolverForDescriptorPool(
      "type.googleapis.com", google::protobuf::DescriptorPool::generated_pool())};
  std::map<std::string, google::protobuf::Type> types_;
};

// A map's keys come out in the order in which they are serialized.
std::string Json(const Message& message, bool writes_zeros = true) {
  thread_local CachingResolver resolver;
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = writes_zeros;
  std::string json;
  if (const auto status =
          BinaryToJsonString(&resolver, "type.googleapis.com/" + message.GetTypeName(),
                             wire::SerializeInOrder(message), &json, options);
      !status.ok()) {
    throw Error(Exit::kFault, "cannot write JSON: " + status.ToString());
  }
  return json;
}

// The message's fields, each after a comma.
std::string Members(const Message& message) {
  std::string json = Json(message);
  json.front() = ',';
  json.pop_back();
  // A bare quotation mark cannot come from inside a string.
  for (const std::string empty : kMembersNotGiven) {
    absl::StrReplaceAll({{',' + empty, ""}, {'{' + empty + ',', "{"}}, &json);
  }
  return json;
}

// A sweep is about no one position.
std::string SweepSubjectMembers(const v1::Subject& subject) {
  return fmt::format(R"(,"title":{},"scored":{},"notes":{})", JsonString(subject.title()),
                     subject.scored(), JsonStrings(subject.notes()));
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

void ReadJson(const std::string& what, const std::string& json, Message& message) {
  const auto status = google::protobuf::util::JsonStringToMessage(json, &message);
  if (status.ok()) return;
  throw Error(Exit::kBadInput,
              fmt::format("{} is not a {} in JSON: {}", what, message.GetDescriptor()->name(),
                          std::string(status.message())));
}

std::string JsonLine(const Message& message) { return Object(Members(message)); }

std::string SparseJsonLine(const Message& message) {
  return Json(message, /*writes_zeros=*/false) + '\n';
}

std::string JsonLine(const v1::Row& row) { return JsonLine(Chosen(row, "row")); }

std::string JsonLine(const v1::Result& result) {
  v1::Result rest = result;
  rest.clear_answer();
  rest.clear_subject();
  const std::string subject =
      result.has_sweep() ? SweepSubjectMembers(result.subject()) : Members(result.subject());
  return Object(Members(Chosen(result, "answer")) + subject + Members(rest));
}

}  // namespace zermelo::client
