#include "proto/wire/chunks.h"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

namespace zermelo::wire {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Moves the lists of a Result into chunks. It works by reflection, so it knows no verb.
class Chunker {
 public:
  std::vector<v1::Event> TakeListsFrom(v1::Result& result) && {
    Visit(result);
    return std::move(chunks_);
  }

 private:
  void Visit(Message& message) {
    const auto* reflection = message.GetReflection();
    std::vector<const FieldDescriptor*> fields;
    reflection->ListFields(message, &fields);
    for (const FieldDescriptor* field : fields) {
      if (field->is_repeated()) {
        MoveList(message, field);
      } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
        path_.push_back(field);
        Visit(*reflection->MutableMessage(&message, field));
        path_.pop_back();
      }
    }
  }

  void MoveList(Message& from, const FieldDescriptor* field) {
    const auto* reflection = from.GetReflection();
    const int count = reflection->FieldSize(from, field);
    for (int i = 0; i < count; ++i) {
      if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
        const std::string text = reflection->GetRepeatedString(from, field, i);
        reflection->AddString(RoomFor(text.size()), field, text);
      } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_UINT64) {
        reflection->AddUInt64(RoomFor(sizeof(uint64_t)), field,
                              reflection->GetRepeatedUInt64(from, field, i));
      } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
        const Message& item = reflection->GetRepeatedMessage(from, field, i);
        reflection->AddMessage(RoomFor(item.ByteSizeLong()), field)->CopyFrom(item);
      } else {
        return;  // A list of another type stays in the result.
      }
    }
    reflection->ClearField(&from, field);
  }

  // The counterpart of the message being visited, in a chunk that has room for one more item.
  Message* RoomFor(size_t bytes) {
    bytes += 6;  // Its tag and length.
    if (chunks_.empty() || filled_ + bytes > kChunkBytes) {
      chunks_.emplace_back();
      filled_ = 0;
    }
    filled_ += bytes;
    Message* message = chunks_.back().mutable_chunk();
    for (const FieldDescriptor* field : path_) {
      message = message->GetReflection()->MutableMessage(message, field);
    }
    return message;
  }

  std::vector<const FieldDescriptor*> path_;
  std::vector<v1::Event> chunks_;
  size_t filled_ = 0;
};

}  // namespace

std::vector<v1::Event> SplitEvent(v1::Event event) {
  std::vector<v1::Event> events;
  if (event.ByteSizeLong() <= kMostEventBytes) {
    events.push_back(std::move(event));
    return events;
  }
  const std::string bytes = event.SerializeAsString();
  if (bytes.empty()) throw std::length_error("one item of the answer is past 2 GB");
  for (size_t start = 0; start < bytes.size(); start += kChunkBytes) {
    events.emplace_back().mutable_fragment()->set_data(bytes.substr(start, kChunkBytes));
  }
  events.back().mutable_fragment()->set_last(true);
  return events;
}

std::vector<v1::Event> SplitResult(v1::Result result) {
  std::vector<v1::Event> whole;
  if (result.ByteSizeLong() > kMostEventBytes) whole = Chunker().TakeListsFrom(result);
  *whole.emplace_back().mutable_result() = std::move(result);
  std::vector<v1::Event> events;
  for (v1::Event& event : whole) {
    std::ranges::move(SplitEvent(std::move(event)), std::back_inserter(events));
  }
  return events;
}

std::optional<v1::Event> Joiner::Add(v1::Event event) {
  if (event.has_fragment()) {
    fragments_ += event.fragment().data();
    if (!event.fragment().last()) return std::nullopt;
    if (!event.ParseFromString(std::exchange(fragments_, {}))) {
      throw std::runtime_error("the server sent fragments that do not fit together");
    }
  }
  if (event.has_chunk()) {
    chunks_.MergeFrom(event.chunk());
    return std::nullopt;
  }
  if (event.has_result()) {
    chunks_.MergeFrom(event.result());
    *event.mutable_result() = std::exchange(chunks_, {});
  }
  return event;
}

}  // namespace zermelo::wire
