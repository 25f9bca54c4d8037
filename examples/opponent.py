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


def ask_for_move(labels: list[str]) -> str:
    while (label := input(f"Your move ({', '.join(labels)}): ").strip()) not in labels:
        print("That is not one of them.")
    return label


def play(solver: Any, game: dict[str, Any]) -> None:
    start, after = None, list[str]()
    lead = 0  # The first player's, at `start`. A State does not hold the points won so far.
    your_turn = None
    while True:
        seen = run(solver, query_pb2.Query(**game, start=start, after=after, look={}))
        your_turn = your_turn or seen.subject.turn
        print(seen.subject.start)
        if not seen.look.moves:
            break
        # A position that is too large has no state, and is reached by its moves.
        if seen.subject.HasField("start_state"):
            start, after = seen.subject.start_state, []
            lead += int(seen.look.first_total or 0) - int(seen.look.second_total or 0)
        if seen.subject.turn == your_turn:
            after.append(ask_for_move(list(seen.look.moves)))
        else:
            query = query_pb2.Query(**game, start=start, after=after)
            answer = solver.Evaluate(solver_pb2.EvaluateRequest(query=query))
            after.append(answer.result.evaluate.best_move)
            print("Zermelo plays", after[-1])
    if seen.look.unknown:
        print("The rules do not say how this ends.")
    elif seen.subject.scored:
        lead += int(seen.look.score)
        print(ENDINGS[(lead > 0) - (lead < 0)], "The score is", lead)
    else:
        print(ENDINGS[SIGNS[seen.look.winner]])


def main(address: str, name: str, *settings: str) -> None:
    source = query_pb2.GameSource(name=name)
    if Path(name).is_file():
        source = query_pb2.GameSource(file={"name": name, "data": Path(name).read_bytes()})
    pairs = [text.partition("=") for text in settings]
    game = {"game": source, "settings": [{"name": key, "value": value} for key, _, value in pairs]}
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
