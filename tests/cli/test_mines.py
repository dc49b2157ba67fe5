import json

from recurlab import mines


def test_generate_prints_a_layout_that_loads(cli, tmp_path):
    printed = cli("mines", "generate", "--level", "expert", "--seed", 3)
    assert "16×30, 99 mines" in printed.stderr
    (tmp_path / "a.txt").write_text(printed.stdout)
    cli("mines", "generate", "--level", "expert", "--seed", 3, "--out", "a.mbf")
    assert (mines.load("a.txt").mines == mines.load("a.mbf").mines).all()


def test_generate_without_guesses_names_its_start(cli):
    options = "--size", "5x7", "--mines", 6, "--no-guess", "--start", "a1", "--json"
    made = json.loads(cli("mines", "generate", *options).stdout)
    assert made["start"] == [4, 0]
    assert "".join(made["layout"]).count("*") == 6
    assert made["layout"][4].startswith("..")


def test_generate_refuses_what_cannot_be(cli):
    assert "do not fit" in cli("mines", "generate", "--mines", 82, status=2).stderr
    assert "not a size" in cli("mines", "generate", "--size", "big", status=2).stderr


def test_odds(cli):
    position = "4x2x2\n1HHH\n12HH\n"
    lines = cli("mines", "odds", "-", stdin=position).stdout.splitlines()
    assert lines[0].split() == ["2", "1", "MINE", "50%", "safe"]
    assert lines[-1] == "Safe: d2 d1"
    found = json.loads(cli("mines", "odds", "-", "--json", stdin=position).stdout)
    assert found == {"probabilities": [[0, 1, 0.5, 0], [0, 0, 0.5, 0]], "safest": [[0, 3], [1, 3]]}


def test_odds_take_known_mines_and_say_which_cannot_be_one(cli):
    def odds(*options, position="3x1x1\nF1?", status=0):
        return cli("mines", "odds", "-", "--json", *options, stdin=position, status=status)

    assert json.loads(odds().stdout)["probabilities"] == [[0.5, 0, 0.5]]
    assert json.loads(odds("--known-mines", "c1").stdout)["probabilities"] == [[0, 0, 1]]
    for position in "3x1x1\nF1?", "3x1x1\nM1m":
        found = json.loads(odds("--trust-flags", position=position).stdout)
        assert found["probabilities"] == [[1, 0, 0]]
    said = odds("--trust-flags", "--known-mines", "c1", status=2).stderr
    assert "square c1 cannot be a mine as well as the known mines before it" in said
