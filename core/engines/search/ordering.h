#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace zermelo {

class BitWeights;

// In what order a search tries a position's moves.
struct Ordering {
  // The move that leaves the fewest replies comes first, unless they are ignored. A search for who
  // wins counts only those that the table leaves open, and may also leave out those that are not
  // safe, as they hand over a win at once.
  enum class Replies : uint8_t { kIgnored, kOpen, kSafe };
  // Then comes the rules' order, its reverse, or the move whose target `weights` like best.
  enum class Ties : uint8_t { kGiven, kBackwards, kWeighed };

  bool operator==(const Ordering&) const = default;

  // For Progress::NoteEngine.
  const char* EngineName() const {
    constexpr std::array kNames = {
        "alpha-beta search",
        "alpha-beta search, last move first",
        "alpha-beta search, by learnt weights",
        "alpha-beta search, fewest replies first",
        "alpha-beta search, fewest replies and then last move first",
        "alpha-beta search, fewest replies first and then by learnt weights",
        "alpha-beta search, fewest safe replies first",
        "alpha-beta search, fewest safe replies and then last move first",
        "alpha-beta search, fewest safe replies first and then by learnt weights"};
    return kNames.at(3 * static_cast<size_t>(replies) + static_cast<size_t>(ties));
  }

  Replies replies = Replies::kIgnored;
  Ties ties = Ties::kGiven;
  const BitWeights* weights = nullptr;  // For Ties::kWeighed.
};

}  // namespace zermelo
