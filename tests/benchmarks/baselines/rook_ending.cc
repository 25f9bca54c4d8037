// King and rook against king, worked back from the mates by taking moves back. Prints the plies to
// mate from the start of rook-ending.game, and the most from any position with White to move.
// Usage: rook_ending SIZE
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

struct Position {
  int16_t king, rook, black;
};

int size, squares;
std::vector<int> row, column;
std::vector<std::vector<int16_t>> around;

bool Touches(int a, int b) {
  return std::abs(row[a] - row[b]) <= 1 && std::abs(column[a] - column[b]) <= 1;
}

bool RookAttacks(Position p, int square) {
  const bool between =
      std::min<int>(p.rook, square) < p.king && p.king < std::max<int>(p.rook, square);
  if (row[square] == row[p.rook]) return square != p.rook && !between;
  return column[square] == column[p.rook] && !(between && column[p.king] == column[square]);
}

size_t Index(Position p) {
  return (static_cast<size_t>(p.king) * squares + p.rook) * squares + p.black;
}

}  // namespace

int main(int, char** argv) {
  size = std::atoi(argv[1]);
  squares = size * size;
  for (int q = 0; q < squares; ++q) row.push_back(q / size), column.push_back(q % size);
  around.resize(squares);
  for (int q = 0; q < squares; ++q) {
    for (int t = 0; t < squares; ++t) {
      if (t != q && Touches(q, t)) around[q].push_back(static_cast<int16_t>(t));
    }
  }
  std::vector<uint8_t> plies(static_cast<size_t>(squares) * squares * squares),
      escapes(plies.size());
  std::vector<Position> lost, won;
  // NOLINTBEGIN(bugprone-too-small-loop-variable): no larger board would fit in memory.
  for (int16_t king = 0; king < squares; ++king) {
    for (int16_t rook = 0; rook < squares; ++rook) {
      for (int16_t black = 0; black < squares; ++black) {
        const Position p = {king, rook, black};
        if (king == rook || rook == black || Touches(king, black)) continue;
        int count = 0;
        for (const int to : around[black]) count += !Touches(to, king) && !RookAttacks(p, to);
        escapes[Index(p)] = count;
        if (count == 0 && RookAttacks(p, black)) lost.push_back(p);
      }
    }
  }
  // NOLINTEND(bugprone-too-small-loop-variable)
  int longest = 0;
  for (int ply = 1; !lost.empty(); ply += 2) {
    const auto win = [&](Position p) {
      if (plies[Index(p)] != 0 || RookAttacks(p, p.black)) return;
      longest = plies[Index(p)] = ply;
      won.push_back(p);
    };
    for (const Position p : lost) {
      for (const int16_t from : around[p.king]) {
        if (from != p.rook && !Touches(from, p.black)) win({from, p.rook, p.black});
      }
      const int steps[4][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
      for (const auto& [down, right] : steps) {
        for (int r = row[p.rook] + down, c = column[p.rook] + right;
             r >= 0 && r < size && c >= 0 && c < size; r += down, c += right) {
          const auto from = static_cast<int16_t>(r * size + c);
          if (from == p.king || from == p.black) break;
          win({p.king, from, p.black});
        }
      }
    }
    lost.clear();
    for (const Position p : won) {
      for (const int16_t from : around[p.black]) {
        const Position before = {p.king, p.rook, from};
        if (from != p.rook && !Touches(from, p.king) && --escapes[Index(before)] == 0)
          lost.push_back(before);
      }
    }
    won.clear();
  }
  std::printf("%d %d\n", plies[Index({0, 1, static_cast<int16_t>(squares - 1)})], longest);
}
