import csv
import json
import math

import numpy as np
import pytest
from matplotlib.figure import Figure

from recurlab import bench
from recurlab.answers.plain import summary
from recurlab.bench import record
from recurlab.bench.decide.digests import note_floats
from recurlab.bench.harness import Harness
from recurlab.bench.options import Options
from recurlab.bench.report.charts import charts
from recurlab.bench.run import Run
from recurlab.errors import RecurlabError
from recurlab.host.files import new_results_folder

NAME = '=$\\x$ <b>"me"</b> | [red]*it*\x1b[2J'


@pytest.fixture
def sample(samples):
    return json.loads((samples / "record-v1.json").read_text("utf-8"))


@pytest.fixture
def saved(tmp_path):
    def save(data, name="record.json"):
        (tmp_path / name).write_text(json.dumps(data))
        return name

    return save


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return all(holds(*pair) for pair in zip(whole, part, strict=True))
    return whole == part


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_record_of_each_version_opens_whole(samples, version):
    path = samples / f"record-v{version}.json"
    opened, stored = json.loads(record.load(path).as_json()), json.loads(path.read_bytes())
    assert stored.pop("version") == version
    assert holds(opened, stored)


def test_compare_warns_when_a_solver_was_timed_another_way(cli, samples, saved):
    data = json.loads((samples / "record-v2.json").read_bytes())
    old = saved(data, "old.json")
    assert "timed" not in cli("bench", "compare", old, old).stdout
    data["races"][0]["climbs"][0]["method"] = "cold"
    assert "cold" in cli("bench", "compare", old, saved(data)).stdout


def test_a_name_stays_text_everywhere(cli, tmp_path, sample, saved):
    sample["races"][0]["climbs"][0]["solver"] = NAME
    shown = cli("bench", "report", saved(sample), "--baseline", NAME).stdout
    assert NAME.replace("\x1b", "�") in shown
    assert "<b>" not in (tmp_path / "report.html").read_text("utf-8")
    assert '&lt;b&gt;"me"&lt;/b&gt; \\| \\[red\\]\\*it\\*' in (tmp_path / "report.md").read_text(
        "utf-8"
    )
    with (tmp_path / "cases.csv").open() as file:
        assert next(csv.DictReader(file))["solver"].startswith("'=$")
    assert (tmp_path / "queens.png").stat().st_size > 10_000


def test_compare_tells_a_change_from_noise(cli, sample, saved):
    cases = sample["races"][0]["climbs"][0]["cases"]
    for case in cases:
        case["wall"] = [1.0, 1.02, 0.98, 1.01]
    old = saved(sample, "old.json")
    for case, wall in zip(cases, [[2, 2.1, 1.9], [0.5, 0.51], [0.5, 1, 4], [9]], strict=False):
        case["wall"] = wall
    sample["machine"]["cpu"] = "another"
    found = json.loads(cli("bench", "compare", old, saved(sample), "--json").stdout)
    verdicts = [change["verdict"] for change in found["changes"][:4]]
    assert verdicts == ["slower", "faster", "no clear difference", "slower"]
    assert "machines differ: cpu" in cli("bench", "compare", old, "record.json").stdout


def slowed(sample, factor, solver=0):
    for case in sample["races"][0]["climbs"][solver]["cases"]:
        case["wall"] = [factor * seconds for seconds in case["wall"][:1]]


def fell_off_a_cliff(sample):
    cases = sample["races"][0]["climbs"][0]["cases"]
    cases[1:] = [cases[1] | {"status": "over budget", "wall": [], "cpu": []}]


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (lambda sample: slowed(sample, 1.1), 0),
        (lambda sample: slowed(sample, 0.3), 0),
        (lambda sample: slowed(sample, 2), 1),
        (lambda sample: slowed(sample, 2, solver=2), 1),
        (fell_off_a_cliff, 1),
        (lambda sample: sample["races"][0]["climbs"][0]["cases"][-1].update(status="wrong"), 1),
    ],
)
def test_the_gate_fails_a_slower_run(cli, sample, saved, change, status):
    for solver in range(3):
        slowed(sample, 1, solver)
    old = saved(sample, "old.json")
    change(sample)
    cli("bench", "compare", old, saved(sample))
    cli("bench", "compare", old, "record.json", "--fail-if-slower", "50%", status=status)


@pytest.fixture
def newest(samples):
    return json.loads((samples / "record-v3.json").read_bytes())


def last_case(data, race=0):
    return data["races"][race]["climbs"][0]["cases"][-1]


def lose_all_times(data):
    untimed = last_case(data) | {"size": "9999", "status": "untimed", "wall": [], "cpu": []}
    data["races"][0]["sizes"].append("9999")
    data["races"][0]["climbs"][0]["cases"] = [untimed]


def slow_the_first_case_alone(data):
    case = data["races"][0]["climbs"][0]["cases"][0]
    case["wall"] = [3 * max(case["wall"])] * 3


def leave_the_last_case_out(data):
    climb = data["races"][0]["climbs"][0]
    climb["left_out"] = [climb["cases"].pop()["size"]]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lose_all_times, "fails now"),
        (lambda data: data["races"][0]["climbs"].pop(), "has gone"),
        (lambda data: data["races"].pop(), "has gone"),
        (lambda data: data["races"][0]["climbs"][0]["cases"].pop(), "no longer runs"),
        (lambda data: data.update(complete=False), "cut short"),
        (slow_the_first_case_alone, "times as long"),
        (leave_the_last_case_out, None),
        (lambda data: last_case(data).update(answer=-1), "other answers"),
        (lambda data: last_case(data, 1).update(fingerprint=[1e9, 1e-9]), "other answers"),
        (lambda data: last_case(data).update(status="out of memory", wall=[]), "fails now"),
        (lambda data: last_case(data).update(answer=-1, inputs="other"), None),
        (lambda data: last_case(data, 1).update(answer="rounded another way"), None),
    ],
)
def test_the_gate_passes_nothing_in_silence(cli, newest, saved, change, said):
    old = saved(newest, "old.json")
    change(newest)
    ran = cli(
        "bench", "compare", old, saved(newest), "--fail-if-slower=20%", status=int(bool(said))
    )
    assert (said or "") in ran.stderr
    assert newest["commit"] in ran.stdout
    assert "new memory" in ran.stdout
    assert ("-k left it out" in ran.stdout) == (change is leave_the_last_case_out)


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [(8e6, 11e6, 0), (8e6, 14e6, 1), (None, 1.5e6, 0), (None, 9e6, 1), (9e6, None, 0)],
)
def test_the_gate_fails_a_case_that_takes_more_memory(cli, newest, saved, old, new, status):
    for name, count in ("old.json", old), ("new.json", new):
        last_case(newest).update(call_bytes=count and int(count), memory_note="<1 MB" * (not count))
        saved(newest, name)
    cli("bench", "compare", "old.json", "new.json", "--fail-if-larger", "50%", status=status)


def test_times_that_are_mostly_start_up_get_no_ratio(cli, newest, saved):
    climb = newest["races"][0]["climbs"][0]
    climb.update(times_include_start_up=True, start_up=1, method="process")
    for name, seconds in ("old.json", 1), ("new.json", 1.8):
        for case in climb["cases"]:
            case["wall"] = [seconds] * 3
        saved(newest, name)
    ran = cli("bench", "compare", "old.json", "new.json", "--fail-if-slower", "20%")
    assert "mostly start-up" in ran.stdout
    assert "1.80" not in ran.stdout


def test_a_record_holds_no_path_of_the_users_home(samples, tmp_path, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path / "ana"))
    run = record.load(samples / "record-v3.json")
    run.races[0].climbs[0].about = f"no file {str(tmp_path / 'ana' / 'data')!r}"
    assert "ana" not in run.as_json()
    assert "no file '~" in run.as_json()


def test_two_runs_never_share_a_folder(tmp_path):
    one, other = (Harness([bench.Problem("p", [1], abs)], Options(folder=tmp_path)) for _ in "ab")
    other.run.record.date = one.run.record.date
    one.claim_folder()
    with pytest.raises(RecurlabError, match="earlier run"):
        other.claim_folder()
    assert new_results_folder(tmp_path) != new_results_folder(tmp_path)


def test_a_solver_on_several_cores_is_compared_by_cpu_time_only_if_it_was_crowded(
    cli, newest, saved
):
    cases = newest["races"][0]["climbs"][0]["cases"]
    for case in cases:
        case.update(wall=[0.5], cpu=[1.0], crowded=False)
    old = saved(newest, "old.json")
    for crowded in True, False:
        for case in cases:
            case.update(wall=[1.0], crowded=crowded)
        cli("bench", "compare", old, saved(newest), "--fail-if-slower=20%", status=1 - crowded)


@pytest.mark.parametrize("name", ["report.md", "report.html", "cases.csv", "queens.png"])
def test_no_file_of_the_users_is_written_over(cli, tmp_path, sample, saved, name):
    (tmp_path / name).write_text("my thesis")
    assert name in cli("bench", "--out", ".", status=2).stderr
    assert name in cli("bench", "report", saved(sample, "old.json"), status=2).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted([name, "old.json"])
    if name != "queens.png":
        assert name in cli("bench", "report", saved(sample), status=2).stderr
    assert (tmp_path / name).read_text() == "my thesis"


def test_the_legend_marks_a_wrong_solver(samples, monkeypatch):
    run, labels = record.load(samples / "record-v1.json"), []
    first, second, *_ = run.races[0].climbs
    first.cases[-1].stop("wrong", "")
    del second.cases[1:]
    second.cases[0].stop("wrong", "")
    monkeypatch.setattr(Figure, "legend", lambda _, lines, names, **options: labels.extend(names))
    charts(Run(run, {}).report)
    assert {f" {first.solver} (WRONG)", f" {second.solver} (WRONG)"} <= set(labels)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data.update(version=5), "needs a newer recurlab"),
        (lambda data: data.update(version=0), "damaged"),
        (lambda data: data.pop("format"), "not a record"),
        (lambda data: data.pop("budget"), "damaged"),
        (lambda data: data["races"][0]["climbs"][0]["cases"][0].update(wall=[-1]), "wall[0]"),
        (
            lambda data: data["races"][0]["climbs"][0]["cases"][0].update(status=[]),
            "cases[0].status",
        ),
    ],
)
def test_a_damaged_or_newer_record_says_so(cli, sample, saved, spoil, message):
    spoil(sample)
    assert message in cli("bench", "report", saved(sample), status=2).stderr


def test_a_solver_that_was_wrong_already_does_not_fail_the_gate_and_is_not_praised(
    cli, sample, saved
):
    [climb, *_] = sample["races"][0]["climbs"]
    climb["cases"][-1].update(status="wrong")
    ran = cli("bench", "compare", saved(sample), "record.json", "--fail-if-slower", "20%")
    assert "fails in both runs" in " ".join(ran.stdout.split())
    said = repr(bench.load("record.json"))
    assert f"beside {climb['solver']}" not in said
    assert f"{climb['solver']} is " not in said


WAVE = np.sin(np.arange(10_000) / 7)


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        (3.1, 3.1 + 3e-10, 0),
        ([1.0, 1e-17, math.nan], [1.0, -3e-16, math.nan], 0),
        (WAVE, WAVE.astype(np.float32), 0),
        (1e6 * WAVE, 1e6 * WAVE + 1e-9, 0),
        ([[0.1, 0.2], [0.3, 0.4]], np.array([[0.1, 0.2], [0.3, 0.4]]), 0),
        ([3.0, 0.5], [3.0 + 4e-16, 0.5], 0),
        (14772512.0, 14772600.0, 1),
        ([0.1, 98765432101.0], [0.1, 98765432102.0], 1),
        ({"a": 0.1, "b": 0.7}, {"x": 0.1, "y": 0.7}, 1),
        ([[0.1, 0.2], [0.3]], [[0.1], [0.2, 0.3]], 1),
        (WAVE, WAVE.reshape(100, 100), 1),
        (3.0, 3.003, 1),
        (3.0, -3.0, 1),
        (1e-10, 2e-10, 1),
        ([0.5, 1.5], [1.5, 0.5], 1),
        ([1e15, 1.0], [1e15, 900.0], 1),
        ([0.5, 2.0], [0.5, math.inf], 1),
        ((0.5, 10**9), (0.5, 10**9 + 1), 1),
        ({"path": "abc", "cost": 1.5}, {"path": "acb", "cost": 1.5}, 1),
        (WAVE, 2 * WAVE, 1),
        (np.sort(WAVE), np.sort(WAVE)[[*range(5000), 5001, 5000, *range(5002, 10_000)]], 1),
        ([0.37, 18.5] * 50, [0.37, 18.5] * 49 + [0.37, 18.501], 1),
        (WAVE, np.where(np.arange(10_000) == 77, 0.9, 1) * WAVE, 1),
    ],
)
def test_the_gate_fails_an_answer_with_floats_if_it_changed_by_more_than_rounding(
    cli, newest, saved, old, new, status
):
    for name, answer in ("old.json", old), ("new.json", new):
        note_floats(case := record.Case("", answer=summary(answer)), answer)
        kept = "answer", "fingerprint", "outline", "whole_numbers"
        last_case(newest).update({field: getattr(case, field) for field in kept})
        saved(newest, name)
    cli("bench", "compare", "old.json", "new.json", "--fail-if-slower", "20%", status=status)


def test_the_gate_fails_other_answers_from_a_solver_that_fails_in_both_runs(cli, newest, saved):
    cases = newest["races"][0]["climbs"][0]["cases"]
    cases[-1].update(status="crashed", wall=[])
    old = saved(newest, "old.json")
    cases[0].update(answer=-1)
    ran = cli("bench", "compare", old, saved(newest), "--fail-if-slower=20%", status=1)
    assert "gives other answers" in ran.stderr
