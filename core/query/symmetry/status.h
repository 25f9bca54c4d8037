#pragma once

#include <optional>
#include <stdexcept>
#include <string>

namespace zermelo {

// What an answer has to say about the rules' `canonical`.
struct SymmetryStatus {
  void Merge(const SymmetryStatus& other) {
    sampled = sampled || other.sampled;
    if (failure.empty()) failure = other.failure;
  }

  // A sentence or two for the answer's notes.
  std::optional<std::string> Note() const {
    if (!failure.empty()) return "This answer does not use canonical, which " + failure;
    if (!sampled) return std::nullopt;
    return "This answer rests on canonical, which was checked on a sample of the positions, since "
           "there are too many to check them all.";
  }

  bool sampled = false;  // The answer rests on `canonical` at positions that were not checked.
  std::string failure;   // If it fails: "is no symmetry: ...", with two positions that show it.
};

// Abandons work that rests on a `canonical` that is no symmetry, so that it can be done again
// without. It is not an Error, so whatever handles failures of the rules lets it through. Its text
// is SymmetryStatus::failure.
class Asymmetry : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace zermelo
