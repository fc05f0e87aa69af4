"""The contest problem."""

import os
from pathlib import Path

import pytest

import ignatius

TEXT = "1 2\n.1\n1 3\n.X.\n"
ANSWER = """\
It takes 2 seconds to reach the target position, let me show you the way.
1s:(0,0)->(0,1)
2s:FIGHT AT (0,1)
FINISH
God please help our poor hero.
FINISH
"""


@pytest.mark.parametrize(
    "text", [TEXT, TEXT.encode(), TEXT.encode("utf-16"), "\ufeff" + TEXT.replace("\n", "\r\n")]
)
def test_text_and_bytes(text):
    assert ignatius.solve_maze(text) == ANSWER


def test_any_number_of_cases():
    assert ignatius.solve_maze("") == ""
    assert ignatius.solve_maze(TEXT * 60_000) == ANSWER * 60_000


def test_a_skipped_title_is_a_warning():
    with pytest.warns(UserWarning, match="Sample Input"):
        assert ignatius.solve_maze("Sample Input\n" + TEXT) == ANSWER


@pytest.mark.parametrize("symbol", ["?", "\udc80"])
def test_a_fault_has_its_place(symbol):
    with pytest.raises(ValueError, match="case 3, line 6, column 2"):
        ignatius.solve_maze(f"{TEXT}1 2\n.{symbol}\n")


def test_a_file_name_is_not_a_maze():
    with pytest.raises(TypeError, match="str or bytes"):
        ignatius.solve_maze(Path("maze.txt"))
    with pytest.raises(ValueError, match="line"):
        ignatius.solve_maze("maze.txt")


@pytest.mark.skipif("IGNATIUS_DATA" not in os.environ, reason="needs IGNATIUS_DATA")
def test_public_data_official_sample():
    folder = Path(os.environ["IGNATIUS_DATA"], "hdu1026")
    answer = ignatius.solve_maze((folder / "sample.in").read_bytes())
    assert answer == (folder / "sample.out").read_text()
