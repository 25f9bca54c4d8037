#include "core/game/move_list.h"

namespace zermelo {

void MoveList::AppendWithPoints(PositionView target, const Integer& points) {
  Position packed;
  AppendInteger(points, packed);
  words_.MakeRoom(target.size() + packed.size());
  words_.Append(target);
  words_.Append(packed);
}

}  // namespace zermelo
