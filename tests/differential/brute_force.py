"""Answers questions about a reference.Game by listing every position."""

from collections import Counter


def explore(game, *roots):
    """Maps each reachable position's key to (outcome, moves with keys as targets)."""
    graph, queue = {game.key(s): None for s in roots}, list(roots)
    for s in queue:
        end, moves = game.expand(s)
        keyed = [m._replace(target=game.key(m.target)) for m in moves]
        graph[game.key(s)] = end, keyed
        for move, key in zip(moves, keyed, strict=True):
            if key.target not in graph:
                graph[key.target] = None
                queue.append(move.target)
    return graph


def through(move, value):
    return move.gain + (value if move.keeps_turn else -value)


def solve_graph(graph, scored):
    """Maps each key to (value for the mover, plies to the end) by retrograde analysis."""
    parents = {key: [] for key in graph}
    for key, (_, moves) in graph.items():
        for move in moves:
            parents[move.target].append((key, move))
    waiting = {key: len(moves) for key, (_, moves) in graph.items()}
    solved = {key: (end, 0) for key, (end, moves) in graph.items() if not moves and (scored or end)}
    queue = list(solved)
    for child in queue:
        value, plies = solved[child]
        for key, move in parents[child]:
            waiting[key] -= 1
            if key in solved:
                continue
            if not scored and through(move, value) > 0:
                solved[key] = 1, plies + 1
            elif waiting[key] == 0:
                solved[key] = max(through(m, solved[m.target][0]) for m in graph[key][1]), plies + 1
            else:
                continue
            queue.append(key)
    if scored and len(solved) < len(graph):
        raise ValueError("a scored game repeats a position")
    return {key: solved.get(key, (0, None)) for key in graph}


def verdict(game, s, totals, value, plies, fastest):
    margin = totals[0] - totals[1] + (-value if game.turn(s) else value)
    answer = {"winner": "WINNER_" + ("FIRST" if margin > 0 else "SECOND" if margin < 0 else "DRAW")}
    if game.scored:
        answer["score"] = str(margin)
    elif fastest and value:
        answer["distance"] = plies
    return answer


def best_line(game, s, totals, solved):
    line, seen, totals = [], set(), list(totals)
    while game.key(s) not in seen:
        seen.add(game.key(s))
        moves = game.expand(s)[1]
        if not moves:
            if game.scored:
                totals = [a + b for a, b in zip(totals, game.final_points(s), strict=True)]
            break
        value, plies = solved[game.key(s)]
        move = next(
            m
            for m in moves
            for v, p in [solved[game.key(m.target)]]
            if through(m, v) == value and (game.scored or not value or p == plies - 1)
        )
        totals[game.turn(s)] += move.gain
        line.append(move.label)
        s = move.target
    answer = {"line": line}
    if "show" in game.rules and not game.is_sum:
        answer["end"] = game.rules["show"](s)
    if game.scored:
        answer |= {"first_total": str(totals[0]), "second_total": str(totals[1])}
    return answer


def is_cyclic(graph):
    entering = Counter(m.target for _, moves in graph.values() for m in moves)
    order = [key for key in graph if not entering[key]]
    for key in order:
        for move in graph[key][1]:
            entering[move.target] -= 1
            if not entering[move.target]:
                order.append(move.target)
    return len(order) < len(graph)


def census(game, root, graph):
    """Counts ply by ply, each position weighted by the number of ways to reach it."""
    answer = {"positions": len(graph), "endings": sum(not m for _, m in graph.values())}
    if is_cyclic(graph):
        return answer | {"cyclic": True}
    answer |= dict.fromkeys(("nodes", "games", "first_wins", "second_wins", "draws"), 0)
    answer |= {"cyclic": False, "by_ply": []} | (
        {"first_best": 0, "second_best": 0} if game.scored else {}
    )
    layer = Counter({(game.key(root), 0): 1})
    while layer:
        answer["by_ply"].append(len({key for key, _ in layer}))
        following = Counter()
        for (key, margin), ways in layer.items():
            end, moves = graph[key]
            sign = -1 if game.turn(key) else 1
            answer["nodes"] += ways
            for move in moves:
                following[move.target, margin + sign * move.gain] += ways
            if not moves:
                final = margin + sign * end
                side = "first" if final > 0 else "second" if final < 0 else None
                answer["games"] += ways
                answer[f"{side}_wins" if side else "draws"] += ways
                if side and game.scored:
                    answer[f"{side}_best"] = max(answer[f"{side}_best"], abs(final))
        layer = following
    return answer


def answer(game, verb, after, fastest):
    """Returns the fields of the client's JSON. A census is one with --values."""
    root, totals = game.after(after)
    graph = explore(game, root)
    solved = solve_graph(graph, game.scored)
    if verb == "census":
        signs = Counter((value > 0) - (value < 0) for value, _ in solved.values())
        return census(game, root, graph) | {"won": signs[1], "lost": signs[-1], "drawn": signs[0]}
    reply = verdict(game, root, totals, *solved[game.key(root)], fastest)
    if verb == "solve":
        return reply | best_line(game, root, totals, solved)
    reply["moves"] = []
    for move in game.expand(root)[1]:
        value, plies = solved[game.key(move.target)]
        after_move = verdict(game, root, totals, through(move, value), (plies or 0) + 1, fastest)
        described = {"move": move.label, "points": str(move.gain)}
        if move.keeps_turn:
            described["again"] = True
        if "show" in game.rules and not game.is_sum:
            described["position"] = game.rules["show"](move.target)
        reply["moves"].append(described | after_move)
    return reply
