"""A perfect opponent for any game, which knows nothing of its rules.

Usage: opponent.py HOST:PORT GAME [name=value ...]

GAME is a name in the catalogue, or a rules file. You move first. The program keeps only the
position that the server last gave it, as a State.
"""

import sys
from pathlib import Path
from typing import Any

import grpc
from zermelo.v1 import query_pb2, result_pb2, solver_pb2, solver_pb2_grpc

ENDINGS = {1: "The first player wins.", -1: "The second player wins.", 0: "It is a draw."}
SIGNS = {result_pb2.WINNER_FIRST: 1, result_pb2.WINNER_SECOND: -1, result_pb2.WINNER_DRAW: 0}


def run(solver: Any, query: Any) -> Any:
    """The result of a streamed call. A long one comes in chunks."""
    result = result_pb2.Result()
    for response in solver.Run(solver_pb2.RunRequest(query=query)):
        result.MergeFrom(response.event.chunk)
        result.MergeFrom(response.event.result)
    return result


def ask_for_move(legal_moves: Any) -> Any:
    moves = {move.move: move for move in legal_moves}
    while (label := input(f"Your move ({', '.join(moves)}): ").strip()) not in moves:
        print("That is not one of them.")
    return moves[label]


def play(solver: Any, game: dict[str, Any]) -> None:
    state = run(solver, query_pb2.Query(**game, look={})).subject.start_state
    your_turn = state.turn
    lead = 0  # The first player's. A State does not hold the points won so far.
    while True:
        seen = run(solver, query_pb2.Query(**game, start=state, look={}))
        print(seen.subject.start)
        if not seen.look.moves:
            break
        if state.turn == your_turn:
            move = ask_for_move(seen.look.legal_moves)
        else:
            query = query_pb2.Query(**game, start=state)
            move = solver.Evaluate(solver_pb2.EvaluateRequest(query=query)).result.evaluate
            print("Zermelo plays", move.best_move)
        lead += int(move.points) * (-1 if state.turn else 1)
        state = move.state
    if seen.look.unknown:
        print("The rules do not say how this ends.")
    elif seen.subject.scored:
        lead += int(seen.look.score)
        print(ENDINGS[(lead > 0) - (lead < 0)], "The score is", lead)
    else:
        print(ENDINGS[SIGNS[seen.look.winner]])


def main(address: str, name: str, *settings: str) -> None:
    is_file = Path(name).is_file()
    game = {
        "game": {"file": {"name": name, "data": Path(name).read_bytes()}}
        if is_file
        else {"name": name},
        "settings": [
            dict(zip(("name", "value"), text.split("=", 1), strict=False)) for text in settings
        ],
    }
    try:
        play(solver_pb2_grpc.SolverServiceStub(grpc.insecure_channel(address)), game)
    except grpc.RpcError as error:
        sys.exit(error.details())
    except (EOFError, KeyboardInterrupt):
        print()


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
