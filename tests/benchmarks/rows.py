"""The questions that benchmark.py times, each beside a program that answers the same one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    command: str  # The client's arguments. A rules file is named without its folder.
    answer: str  # Fields of the result, each as name=value. The baseline must print the values.
    baseline: str = ""  # A program in baselines/ or `zermelo`, and its arguments.


@dataclass(frozen=True)
class Group:
    title: str
    rows: list[Row]


def against_cpython(game: str, positions: int, won: int) -> Row:
    answer = f"positions={positions} won={won}"
    return Row(f"census {game} --values", answer, f"cpython_census {game}")


def coins(n: int, total: int) -> Row:
    return Row(f"solve coins-from-a-recurrence.game n={n}", f"first_total={total}", f"coins {n}")


def squares(n: int, count: int) -> Row:
    command = f"sweep subtract-a-square.game n=0..{n} {LOST} --count"
    return Row(command, f"count={count}", f"squares {n}")


def three_heaps(n: int, total: int) -> Row:
    command = f"sweep three-heap-wythoff.game x=0..{n} y=x..{n} z=y..{n} {LOST} --sum x+y+z"
    return Row(command, f"sum={total}", f"three_heaps {n}")


def octal(n: int, total: int) -> Row:
    command = f"sweep octal.game code=[1,2,7] n=0..{n} --sum grundy"
    return Row(command, f"sum={total}", f"octal 127 {n}")


def rook_ending(size: int, plies: int) -> Row:
    command = f"solve rook-ending.game size={size} --fastest"
    return Row(command, f"distance={plies}", f"rook_ending {size}")


def connect_four(width: int, height: int) -> Row:
    command = f"solve connect-four.game width={width} height={height}"
    return Row(command, "winner=WINNER_DRAW", f"connect_four_search {width} {height}")


def connect_four_census(height: int, positions: int, log_slots: int) -> Row:
    command = f"census connect-four.game width=5 height={height} --values"
    return Row(command, f"positions={positions}", f"connect_four_table 5 {height} {log_slots}")


LOST = "--where 'winner == SECOND'"
MARKS = "positions=9722011 drawn=6031189"

COINS = coins(15000, 3748096202221)
SQUARES = squares(10_000_000, 69489)
THREE_HEAPS = three_heaps(400, 10714131)
OCTAL = octal(100_000, 443559)
ROOK_ENDING = rook_ending(14, 39)
CONNECT_FOUR = connect_four(6, 5)
CENSUS = connect_four_census(5, 69763700, 27)
KALAH = against_cpython("kalah.game pits=3 seeds=7", 1471329, 767658)

# Each of these has about a tenth of the positions of the row that it leads to.
GROWS_INTO = {
    coins(4750, 1189690392372): COINS,
    squares(1_000_000, 13952): SQUARES,
    three_heaps(185, 1074401): THREE_HEAPS,
    octal(10_000, 52211): OCTAL,
    rook_ending(10, 27): ROOK_ENDING,
    connect_four(5, 5): CONNECT_FOUR,
    connect_four_census(4, 3945711, 23): CENSUS,
    against_cpython("kalah.game pits=3 seeds=4", 213841, 115917): KALAH,
}

GROUPS = {
    "cpp": Group(
        "Rules files against C++",
        [
            COINS,
            SQUARES,
            THREE_HEAPS,
            Row(
                f"sweep subtract-a-multiple.game x=1..20000 y=x+1..20000 {LOST} --sum x+y",
                "sum=1842559541167",
                "multiples 20000",
            ),
            Row(
                "sweep subtraction-game.game a=1..30 b=a+1..30 c=b+1..30 allowed=[a,b,c] n=100000"
                " --where 'winner == FIRST' --count",
                "count=2235",
                "subtraction_sets 30 100000",
            ),
            OCTAL,
            Row("solve dots-and-boxes.game rows=3 columns=3", "score=-3", "boxes 3 3"),
            Row("census marks-in-a-line.game --values", MARKS, "lines 4 4 4"),
            ROOK_ENDING,
            Row(
                "sweep chomp.game height=12 width=13..13 --sum 'len(wins)'", "sum=2", "chomp 12 13"
            ),
            Row(
                "solve domineering.game rows=6 columns=6", "winner=WINNER_FIRST", "domineering 6 6"
            ),
            CONNECT_FOUR,
        ],
    ),
    "python": Group(
        "Ordinary Python against CPython",
        [
            KALAH,
            against_cpython("clobber.game rows=4 cols=4", 600161, 382423),
            against_cpython("taxman-duel.game top=34", 932966, 901439),
            against_cpython("sylver-coinage.game a=11 b=14", 42490, 38404),
            against_cpython("hexapawn.game rows=4 cols=5", 359894, 139794),
        ],
    ),
    "strings": Group(
        "A string against a bounded list",
        [
            Row(
                "census marks-in-a-string.game --values",
                MARKS,
                "zermelo census marks-in-a-line.game --values",
            )
        ],
    ),
    "large": Group("A large census", [CENSUS]),
    "threads": Group(
        "Two threads against one",
        [
            Row(
                "solve binary-primes zeros=3000 --threads 2",
                "score=-65537",
                "zermelo solve binary-primes zeros=3000 --threads 1",
            )
        ],
    ),
    "puzzles": Group(
        "The 100 game and Binary primes",
        [
            Row(
                "solve can-i-win pool=34 target=420",
                "winner=WINNER_SECOND",
                "can_i_win_sliced 34 420",
            ),
            Row(
                "solve can-i-win.game pool=26 target=250",
                "winner=WINNER_SECOND",
                "can_i_win_memo 26 250",
            ),
            Row("solve binary-primes zeros=1500", "score=-65537", "binary_primes_gmp 1500 cut"),
            Row(
                "solve binary-primes.game zeros=1500", "score=-65537", "binary_primes_gmp 1500 cut"
            ),
        ],
    ),
    "small": Group(
        "Small questions",
        [
            Row("solve binary-primes", "score=-157"),
            Row("solve tic-tac-toe.game", "winner=WINNER_DRAW"),
        ],
    ),
    "growth": Group("Growth", list(GROWS_INTO)),
}
