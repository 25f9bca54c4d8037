#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/error.h"

namespace zermelo {

// A hash of the rows that a question has sent, which cannot be taken back if `canonical` then
// fails its check. They are worked out again without it, and the two digests are compared. Jobs
// store it, so the method, which is FNV-1a, is fixed.
struct RowDigest {
  void Add(std::string_view text) {
    for (const char byte : text) Add(uint64_t{static_cast<unsigned char>(byte)});
    Add(text.size());
  }
  void Add(uint64_t number) { hash = (hash ^ number) * 0x100000001b3; }

  // Throws Error, with `failure` as its cause, unless both were given the same.
  void RequireSame(const RowDigest& sent, const std::string& failure) const {
    if (hash == sent.hash) return;
    throw Error(Reason::kBadRules,
                "discard the rows given so far: they rest on canonical, and could not be confirmed "
                "without it. Mend or remove it, and ask again.\ncanonical " +
                    failure);
  }

  uint64_t hash = 0xcbf29ce484222325;
};

}  // namespace zermelo
