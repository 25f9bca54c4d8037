// JSON Lines: proto3 JSON with the proto's own names, and zero values written out.

#pragma once

#include <string>

#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

// In its quotes.
std::string JsonString(const std::string& text);

// In its brackets.
template <typename Texts>
std::string JsonStrings(const Texts& texts) {
  std::string json = "[";
  for (const std::string& text : texts)
    json.append(json.size() > 1 ? "," : "").append(JsonString(text));
  return json + ']';
}

// Throws Error, which names `what` the text is, unless it is such a message.
void ReadJson(const std::string& what, const std::string& json, google::protobuf::Message& message);

// One line each, with its newline.
std::string JsonLine(const google::protobuf::Message& message);
// Without the zero values, which take as long to write as all the rest.
std::string SparseJsonLine(const google::protobuf::Message& message);
// The message that the row holds.
std::string JsonLine(const v1::Row& row);
// The fields of the answer, the subject and the result itself, side by side.
std::string JsonLine(const v1::Result& result);

}  // namespace zermelo::client
