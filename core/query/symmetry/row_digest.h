#pragma once

#include <cstdint>
#include <string>

#include "absl/hash/hash.h"
#include "core/base/error.h"

namespace zermelo {

// A hash of the rows that a question has sent, which cannot be taken back if `canonical` then
// fails its check. They are worked out again without it, and the two digests are compared.
class RowDigest {
 public:
  template <typename Value>
  void Add(const Value& value) {
    hash_ = absl::HashOf(hash_, value);
  }

  // Throws Error, with `failure` as its cause, unless both were given the same.
  void RequireSame(const RowDigest& sent, const std::string& failure) const {
    if (hash_ == sent.hash_) return;
    throw Error(Reason::kBadRules,
                "discard the rows given so far: they rest on canonical, and could not be confirmed "
                "without it. Mend or remove it, and ask again.\ncanonical " +
                    failure);
  }

 private:
  uint64_t hash_ = 0;
};

}  // namespace zermelo
