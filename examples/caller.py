"""Asks a server one unary and one streamed question. Usage: caller.py HOST:PORT"""

import sys

import grpc
from zermelo.v1 import query_pb2, result_pb2, solver_pb2, solver_pb2_grpc


def main(address: str) -> None:
    solver = solver_pb2_grpc.SolverServiceStub(grpc.insecure_channel(address))

    query = query_pb2.Query(game={"name": "hundred"}, after=["3"])
    verdict = solver.Evaluate(solver_pb2.EvaluateRequest(query=query)).result.evaluate
    print(result_pb2.Winner.Name(verdict.winner), "plays", verdict.best_move)

    query = query_pb2.Query(game={"name": "binary-primes"}, solve={})
    result = result_pb2.Result()
    for response in solver.Run(solver_pb2.RunRequest(query=query)):
        event = response.event
        if event.HasField("progress"):
            print(event.progress.phase, event.progress.positions, file=sys.stderr)
        result.MergeFrom(event.chunk)  # A long result comes in chunks.
        result.MergeFrom(event.result)
    print("score", result.solve.score, "ending at", result.solve.end)


if __name__ == "__main__":
    main(sys.argv[1])
