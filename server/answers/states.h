// Positions as data, to and from the API's messages.

#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "core/query/game_instance.h"
#include "core/query/setup.h"
#include "zermelo/v1/query.pb.h"

namespace zermelo::server {

// Throws Error for a value that is malformed.
StateData FromProto(const v1::State& message);

// Nothing if the state is past the limits that state.proto sets out. Adds its values to `count`, if
// any.
std::optional<v1::State> ToProto(const StateData& state, ptrdiff_t* count = nullptr);

// Beside the few positions that most answers have.
inline bool WantsStates(const v1::Query& query) {
  return query.detail() != v1::DETAIL_TEXT && query.detail() != v1::DETAIL_NONE;
}

// Gives the states of one answer, within its limit. It warns of any that it leaves out.
class StateWriter {
 public:
  // Which positions it is for: those of `lines` and of a tree are kMany.
  enum class Use { kFew, kMany };

  // If the query wants no states for that use, it gives none, but still counts text.
  StateWriter(const GameInstance& instance, const v1::Query& query, Use use = Use::kFew);

  // Calls `place` for the message to fill, unless the state is left out.
  template <typename Place>
  void Write(PositionView position, Place place) {
    if (std::optional<v1::State> state = Make(position)) *place() = *std::move(state);
  }

  // Counts the text of a position that the answer could do without. Returns whether it fits.
  bool Admit(std::string_view text);

 private:
  std::optional<v1::State> Make(PositionView position);
  void Warn(const char* warning) const;

  const GameInstance& instance_;
  bool are_wanted_;
  ptrdiff_t room_;  // In values.
};

}  // namespace zermelo::server
