import pytest

from recurlab.judge import exercises
from recurlab.judge.classroom import judge_one
from recurlab.judge.desk import Rules
from recurlab.judge.submission import named


@pytest.fixture
def judged(tmp_path):
    """The verdict on a path, or on a file with that name and text."""

    def judge(exercise, path, text=None, **rules):
        if text is not None:
            path = tmp_path / path
            path.write_text(text, "utf-8")
        return judge_one(exercises.named(exercise), named(str(path)), Rules(**rules))

    return judge
