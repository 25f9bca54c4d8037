#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/game/game.h"
#include "core/tables/positions/key_layout.h"
#include "core/tables/positions/value_code.h"

namespace zermelo {

// Which game a table is of: its Definition::Digest, and the SHA-256 of its parameters.
struct GameDigest {
  bool operator==(const GameDigest&) const = default;

  std::string rules;
  std::string parameters;
};

// How positions are packed. A table is read only by a release that packs them as it does.
struct Packing {
  bool operator==(const Packing&) const = default;

  static Packing Of(const Game& game, const std::vector<std::string>& field_names, Budget& budget);

  std::vector<std::string> fields;  // Each is "name:bits", or "name" if its size varies.
  uint64_t sample = 0;              // The checksum of the positions of a set line of play.
};

struct TableDescription {
  std::string Encode() const;
  // Throws Damage.
  static TableDescription Decode(std::string_view bytes);

  std::string game;                     // Its name, as it was given.
  std::vector<std::string> parameters;  // Each as "name=value", defaults included.
  std::string start;                    // The settings and moves that gave the root, if any.
  // If the rules have a `canonical` that was not used: how it failed its check.
  std::string symmetry_failure;
  Packing packing;
  Position root;
  bool is_scored = false;

  // The rest is known once it is complete.
  bool has_scored_cycles = false;
  bool probable_primes = false;
  ValueCounts counts;
  KeyLayout layout;
  uint32_t end_depth = 0;
};

}  // namespace zermelo
