"""Usage: page_test.py PROGRAMS [TEST...]

Drives the page of `zermelo explore`. If ZERMELO_SCREENSHOTS names a folder, each scene is saved
there at both widths.
"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import DESKTOP, LIMITS, PHONE, exploring, open_browser
from selenium.webdriver.common.keys import Keys

PROGRAMS = Path(sys.argv.pop(1))
GAMES = Path(__file__).parent / "games"
DATA = Path(__file__).parents[1] / "data"
TAKE = """class State:
    n = 4

def moves(s):
    for k in {}:
        if k <= s.n:
            yield move(k, {}=s.n - k)
"""


def setUpModule():
    global page
    page = unittest.enterModuleContext(open_browser())


class PageTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def tearDown(self):
        self.assertEqual(page.complaints(), [])

    def explore(self, *words, settles=True):
        page.open(self.enterContext(exploring(PROGRAMS, *map(str, words))), settles)

    def export(self, *words):
        path = self.folder / "game.html"
        command = [PROGRAMS / "zermelo", "explore", *words, "--html", path, *LIMITS]
        said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        page.open(path.as_uri())
        return said

    def check_layout(self, scene):
        """Nothing may stick out sideways, at either width."""
        for name, size, scheme in (("phone", PHONE, "dark"), ("desktop", DESKTOP, "light")):
            page.emulate(size, scheme)
            width = page.driver.execute_script("return document.documentElement.scrollWidth")
            self.assertLessEqual(width, size[0], f"{scene} on a {name}")
            if folder := os.environ.get("ZERMELO_SCREENSHOTS"):
                page.driver.save_screenshot(f"{folder}/{scene}-{name}.png")


class Playing(PageTest):
    def test_binary_primes(self):
        self.explore("binary-primes")
        self.assertEqual(page.text("#verdict"), "Second player wins by 157 points with best play")
        self.assertEqual(page.moves()[0], ("0", "Loss by 157"))
        page.press(*[Keys.ARROW_RIGHT] * 3)
        self.check_layout("binary-primes")
        page.press(*[Keys.ARROW_RIGHT] * 6)
        self.assertEqual(page.text("#board"), "010011101")
        self.assertEqual(page.text("#turn"), "The game is over Points: first 0, second 157")
        self.assertEqual(page.texts("#line .flag"), [])
        page.press(Keys.HOME)
        page.play("1")
        self.assertEqual(page.texts("#line .flag"), ["?"])

    def test_tic_tac_toe_by_its_cells(self):
        self.explore("tic-tac-toe")
        page.click_cell(0, 0)
        page.click_cell(0, 1)
        self.assertEqual(page.squares(), "XO.......")
        self.assertEqual([verdict for _, verdict in page.moves()], ["Win in 5"] * 3 + ["Draw"] * 4)
        self.assertEqual(page.texts(".move .mark"), ["▲"] * 3 + ["="] * 4)
        self.assertEqual(page.texts("#line .mistake"), ["2.1??"])
        page.point_at(page.button_of("8"))
        self.assertEqual(page.squares(), "XO......X")
        page.point_at(page.find("h1"))
        self.assertEqual(page.squares(), "XO.......")
        self.check_layout("tic-tac-toe")
        for cell in ((1, 1), (2, 2), (2, 0), (0, 2), (1, 0)):
            page.click_cell(*cell)
        self.assertEqual(page.text("#verdict"), "First player wins")
        self.assertEqual(page.texts("#board button"), [])

    def test_the_address_holds_the_position(self):
        self.explore("tic-tac-toe", "--after", "0 1")
        page.play("2", "4")
        page.press(Keys.ARROW_LEFT)
        page.driver.refresh()
        page.settle()
        self.assertEqual(page.squares(), "XOX......")
        page.wait_for(lambda: page.texts("#line .mistake") == ["2.1??", "3.2??"])
        for squares in ("XOX.O....", "XOX......", "XO......."):
            page.driver.back()
            page.wait_for(lambda squares=squares: page.squares() == squares)

    def test_the_keyboard_chooses_previews_and_plays(self):
        self.explore("tic-tac-toe")
        page.press(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ARROW_UP)
        self.assertEqual((page.squares(), page.texts("#line .label")), (".X.......", []))
        page.press(Keys.ENTER, Keys.ARROW_LEFT, Keys.END)
        self.assertEqual((page.squares(), page.texts("#line .label")), (".X.......", ["1"]))

    def test_either_side_against_the_solver(self):
        self.explore("hundred", "target=12")
        page.play_as("second")
        page.wait_for(lambda: page.texts("#line .label") == ["1"])
        page.settle()
        page.play("4")
        page.wait_for(lambda: page.text("#verdict") == "First player wins")
        self.assertEqual(page.texts("#line .label"), ["1", "4", "7"])
        page.driver.back()
        page.wait_for(lambda: page.texts("#line .label") == ["1"])
        page.press(Keys.HOME)
        page.play_as("first")
        page.play("2")
        page.wait_for(lambda: page.text("#verdict") == "Second player wins")

    def test_cells_that_several_moves_change(self):
        self.explore("chomp")
        page.click_cell(1, 1)  # The smallest bite that takes it.
        self.assertEqual(page.squares(), "#" * 8)
        self.explore("domineering")
        page.click_cell(1, 1)
        self.assertEqual((len(page.moves()), page.texts("#line .label")), (2, []))
        page.click_cell(2, 1)
        self.assertEqual(page.squares(), ".....#...#......")

    def test_the_ways_of_drawing_a_board(self):
        self.explore(GAMES / "layouts.game")
        for layout in [
            "packed",
            "framed",
            "spaced",
            "slanted",
            "named",
            "boxed",
            "bars",
            "dashes",
            "columns",
            "brackets",
            "lists",
        ]:
            page.submit(layout=layout)
            squares = page.driver.find_elements("css selector", "#board .square")
            self.assertEqual((len(squares), len(page.texts("#board button"))), (9, 8), layout)
            squares[5].click()
            page.settle()
            self.assertEqual(page.texts("#line .label"), ["5"], layout)

    def test_a_pit_is_the_button_of_the_move_that_empties_it(self):
        self.explore(GAMES / "sowing.game")
        page.click_cell(0, 0)
        self.assertEqual(page.texts("#board .square"), ["0", "10", "2", "3"])
        page.click_cell(0, 2)
        self.assertEqual(page.texts("#line .label"), ["0", "2"])

    def test_a_start_that_is_given_outlasts_a_change_of_parameters(self):
        self.explore("hundred", "--start", '{"turn": 1, "fields": {"total": {"integer": "95"}}}')
        page.submit(pool="5")
        self.assertEqual(page.moves()[0], ("5", "Win in 1"))
        self.assertIn("from the state given", page.text("#parameters"))
        page.click("#settings-button")
        page.click("[name=given-start]")
        page.submit()
        self.assertEqual(page.text("#board"), "total=0")

    def test_symmetric_moves_are_grouped(self):
        self.explore(DATA / "games/tic-tac-toe-symmetric.game")
        self.assertEqual([label for label, _ in page.moves()], ["0", "1", "4"])
        self.assertEqual(page.texts(".symmetric"), ["same as 2 6 8", "same as 3 5 7"])
        page.play("8")
        self.assertEqual(page.text("#board"), "board=[0, 0, 0, 0, 0, 0, 0, 0, 1]")

    def test_a_sum(self):
        self.explore("nim", "heaps=[3, 3, 5]")
        self.assertEqual(page.moves()[0][0], "3/5")
        self.assertEqual(page.text("#tally"), "1 win · 10 losses")
        self.assertIn("same as 2/1", page.texts(".symmetric"))
        page.point_at(page.button_of("3/5"))
        self.assertEqual(page.text("#preview"), "3 + 3")
        self.check_layout("sum")
        page.play("3/5")
        self.assertEqual((page.text("#board"), page.text("#preview")), ("3 + 3", ""))
        page.click("#settings-button")
        page.wait_for(lambda: page.texts("#settings code") == ["heaps", "scale", "turn"])

    def test_a_game_with_cycles(self):
        self.explore("cat-and-mouse")
        self.assertEqual(page.text("#verdict"), "Draw with best play")
        page.play("3", "5", "1", "2")
        self.assertEqual(page.text("#board"), "mouse at 1, cat at 2")
        self.assertEqual(page.moves(), [("3", "Draw")])
        page.play("3", "5")
        self.check_layout("cycles")

    def test_a_thousand_moves(self):
        self.explore("hundred", "pool=1000", "target=2700")
        self.assertEqual(page.moves()[0], ("698", "Win in 5"))
        self.assertEqual(page.text("#tally"), "1 win · 999 losses")
        self.check_layout("thousand-moves")
        scroll = "document.getElementById('moves-scroller').scrollTop = 1e6"
        page.wait_for(lambda: page.driver.execute_script(scroll) or len(page.moves()) == 1000)
        page.find("#filter").send_keys("69", Keys.ENTER)
        page.wait_for(lambda: page.text("#board") == "total=69")

    def test_settings(self):
        self.explore("hundred")
        page.submit(pool="3", total="97")
        self.assertEqual(page.moves()[0], ("3", "Win in 1"))
        page.submit(pool="nonsense")
        self.assertIn("nonsense", page.text("#error-text"))
        self.assertEqual(page.texts("#game"), [])
        self.check_layout("settings")
        page.submit(pool="2")
        self.assertEqual(
            (page.texts("#error"), page.text("#verdict")),
            ([], "Second player wins in 2 moves with best play"),
        )


class Trouble(PageTest):
    def test_a_long_solve_fills_in_and_is_cancelled(self):
        self.explore(GAMES / "open-ended.game", settles=False)
        page.wait_for(
            lambda: page.moves()[:1] == [("win", "Win")] and "position" in page.text("#work-text")
        )
        self.assertIn(("climb", "Solving…"), page.moves())
        self.check_layout("long-solve")
        page.click("#cancel")
        self.assertEqual(
            page.moves(),
            [("win", "Win"), ("leave", "Unknown"), ("climb", "Unknown"), ("lose", "Loss")],
        )
        self.assertEqual(page.text("#verdict"), "First player wins with best play")
        self.assertEqual(page.texts("#retry"), ["Solve again"])
        page.play_as("second")
        page.wait_for(lambda: page.texts("#line .label") == ["win"])

    def test_the_last_position_does_not_stand_in_for_one_that_cannot_be_shown(self):
        rules = self.folder / "take.game"
        take = TAKE.format((1, 2), "n")
        rules.write_text(take + "\ndef show(s):\n    return str(6 // (s.n - 2))\n")
        self.explore(rules)
        page.play("2")
        self.assertIn("by zero", page.text("#error-text"))
        self.assertEqual((page.text("#verdict"), page.moves()), ("Unknown", []))
        page.press(Keys.ARROW_LEFT)
        self.assertEqual(len(page.moves()), 2)
        rules.write_text(take + "    while s.n:\n        pass\n")
        page.wait_for(lambda: page.text("#work-text") == "Running the rules")
        self.assertEqual((page.text("#verdict"), page.moves()), ("Solving…", []))
        rules.write_text(take)
        page.wait_for(lambda: page.moves() == [("1", "Win in 3"), ("2", "Loss in 2")])

    def test_two_moves_in_one_label_are_refused(self):
        self.explore("hundred")
        page.open(page.driver.current_url.split("#")[0] + "#move=2&move=1+1")
        self.assertEqual((page.text("#board"), page.texts("#line .label")), ("total=2", ["2"]))

    def test_what_is_unknown_is_no_draw(self):
        self.explore(
            GAMES / "open-ended.game", "--after", "climb", "--timeout", "1s", "--memory", "1G"
        )
        self.assertEqual((page.text("#verdict"), page.moves()), ("Unknown", [("climb", "Unknown")]))
        self.assertIn("time limit", page.text("#work-text"))
        self.assertEqual(page.text("#mistakes"), "1 move not judged")
        for start in (self.explore, self.export):
            start(GAMES / "open-ended.game", "climb=False")
            self.assertEqual(
                page.moves(), [("win", "Win in 1"), ("leave", "Unknown"), ("lose", "Loss in 1")]
            )
            page.play("leave")
            self.assertEqual(
                (page.text("#verdict"), page.text("#turn")),
                ("Unknown", "The rules give UNKNOWN here"),
            )

    def test_saving_the_rules_and_an_error_in_them(self):
        rules = self.folder / "take.game"
        rules.write_text(TAKE.format((1, 2), "heap"))
        self.explore(rules)
        self.assertIn("take.game:7:27: State has no field 'heap'", page.text("#error-text"))
        self.assertIn("yield move(k, heap=s.n - k)", page.text("#error-text"))
        self.check_layout("rules-error")
        rules.write_text(TAKE.format((1, 2), "n"))
        page.wait_for(lambda: page.moves() == [("1", "Win in 3"), ("2", "Loss in 2")])
        self.assertEqual(page.texts("#error"), [])
        page.play("1", "2")
        rules.write_text(TAKE.format((1, 3), "n"))
        page.wait_for(lambda: page.moves() == [("3", "Win in 1"), ("1", "Win in 3")])
        self.assertEqual(page.text("#notice"), "The line stops here, since “2” cannot be played.")
        rules.write_text(TAKE.format((1, 2), "n"))
        page.wait_for(lambda: page.texts("#line .label") == ["1", "2"])
        rules.unlink()
        page.wait_for(lambda: "cannot read" in page.text("#error-text"))

    def test_hostile_text_stays_text(self):
        for scene, start in (("hostile", self.explore), ("hostile-file", self.export)):
            start(GAMES / "hostile.game")
            self.assertEqual(page.text("h1"), '</title><img src=x onerror="window.attacked = 1">')
            page.click("#rules-button")
            self.assertEqual(
                page.text("#rules"), "<script>window.attacked = 2</script> {script} {saved}"
            )
            self.assertIn("</pre><svg onload=", page.text("#board"))
            self.assertEqual(page.texts("#moves .label")[3], "\\u{202e}evil\\u{1b}[31m")
            page.play("a&move=b#c d%2")
            self.check_layout(scene)
            page.driver.refresh()
            page.settle()
            page.play("<img src=x onerror=attacked=4>")
            self.assertEqual(page.text("#verdict"), "Second player wins")
            made = (
                "return [window.attacked, document.querySelectorAll('img, svg, b, script').length]"
            )
            self.assertEqual(page.driver.execute_script(made), [None, 2])


class Exporting(PageTest):
    def test_the_whole_game(self):
        self.assertIn("the whole game: 5,478 positions", self.export("tic-tac-toe"))
        page.click_cell(0, 0)
        page.click_cell(0, 1)
        self.assertEqual(page.text("#verdict"), "First player wins in 5 moves with best play")
        self.assertEqual(page.texts("#line .mistake"), ["2.1??"])
        self.check_layout("file")
        page.play_as("second")
        page.wait_for(lambda: page.squares() == "XO.X.....")

    def test_a_file_shows_what_the_live_page_does(self):
        """Along a line that takes the worst move and the best in turn."""
        for words in (
            ["coins-in-a-row", "--after", "left"],
            ["dots-and-boxes", "rows=1"],
            [DATA / "games/tic-tac-toe-symmetric.game"],
            ["nim"],
            ["cat-and-mouse"],
        ):
            seen = []
            for start in (self.explore, self.export):
                start(*words)
                seen.append([])
                while len(seen[-1]) < 6 and (moves := page.moves()):
                    seen[-1].append(page.texts("#verdict, #turn, #board, #moves li"))
                    page.play(moves[len(seen[-1]) % 2 * -1][0])
            self.assertEqual(*seen)
            self.assertGreater(len(seen[0]), 2)

    def test_a_strategy_when_the_game_is_too_large(self):
        self.assertIn("the winner's strategy", self.export("hundred", "pool=100", "target=3000"))
        self.assertEqual(page.moves(), [("71", "Win in 59")])
        self.assertEqual(page.text("#tally"), "This file has only a best one")
        self.assertIn("one move for the winner", page.text("#notes"))
        page.play("71")
        self.assertEqual(page.text("#tally"), "100 losses")


if __name__ == "__main__":
    unittest.main()
