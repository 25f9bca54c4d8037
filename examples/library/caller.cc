// Links the solver, with no server.

#include <zermelo/can_i_win.h>
#include <zermelo/solver.h>

#include <iostream>

int main() {
  std::cout << "can I win: " << zermelo::CanIWin(10, 11) << '\n';

  zermelo::api::Solver solver(/*memory_bytes=*/1 << 30);
  const zermelo::api::Solution primes = solver.Solve({.game = "binary-primes"});
  std::cout << "score " << *primes.verdict.score << ", ending at " << primes.end << '\n';

  zermelo::api::Question own = {.game = "pile.game", .rules = R"(
class State:
    n: int = 10
def moves(s):
    for k in range(1, min(3, s.n) + 1):
        yield move(k, n=s.n - k)
)"};
  std::cout << "take " << *solver.Evaluate(own).best_move << '\n';
  std::cout << "1 loses to " << *solver.Analyze(own).moves[0].reply << '\n';
  try {
    own.after = {"4"};
    solver.Evaluate(own);
  } catch (const zermelo::api::Error& error) {
    std::cout << error.what() << '\n';
  }
}
