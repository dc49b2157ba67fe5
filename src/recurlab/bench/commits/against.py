"""Race each commit against the one before it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from recurlab.bench.commits.git import Commit, Repository
from recurlab.bench.commits.observers import observer_in
from recurlab.bench.commits.snapshot import Snapshot, UntestableError
from recurlab.bench.commits.turns import take_turns
from recurlab.bench.harness import Harness, Starting
from recurlab.bench.record import Record
from recurlab.bench.report.history import Step
from recurlab.programs.handin import HandIn


class Against:
    """`text` is a commit or a range. `origins` has each problem's file and variable, by name."""

    def __init__(self, text: str, origins: Mapping[str, HandIn], home: Path) -> None:
        self._repository = Repository(home)
        self._origins = origins
        self.commits = self._repository.commits(text)
        self.is_a_range = ".." in text
        self.steps: list[Step] = []
        self.passed_over: list[str] = []
        """Why each commit of a range that could not be raced was not."""

    def run(self, harness: Harness, starting: Starting, say: Callable[[str], None]) -> None:
        """The harness adopts the newest run. Raises UntestableError if nothing was compared."""
        with TemporaryDirectory(prefix="recurlab-", ignore_cleanup_errors=True) as scratch:
            old = None
            for new in self._snapshots(Path(scratch).resolve(), say):
                if old:
                    say(f"{new.commit.name} against {old.commit.name}")
                    if self._step(harness, old, new, starting):
                        old = new
                else:
                    old = new
        if not self.steps:
            raise UntestableError(" ".join(self.passed_over[-1:]))

    def _snapshots(self, scratch: Path, say: Callable[[str], None]) -> Iterator[Snapshot]:
        for number, commit in enumerate(self.commits):
            try:
                yield Snapshot(self._repository, commit, scratch / f"{number:03}", say)
            except UntestableError as error:
                self.passed_over.append(str(error))

    def _step(self, harness: Harness, old: Snapshot, new: Snapshot, starting: Starting) -> bool:
        """Returns whether the next commit should be raced against the new one."""
        before = self._harness_in(harness, old)
        after = self._harness_in(harness, new)
        with ExitStack() as stack:
            before.measure(stack, lambda *_: None, briefly=True)
            if not _has_times(before.run.record):
                self.passed_over.append(_why_none(before.run.record, old.commit))
                return True
            after.measure(stack, starting, briefly=True)
            olds = {(each.plan.race.key, each.climb.solver): each for each in before.runners}
            for runner in after.runners:
                take_turns(olds[runner.plan.race.key, runner.climb.solver], runner)
        for side, snapshot in (before, old), (after, new):
            for stranger in snapshot.strangers(side.modules()):
                raise UntestableError(f"the two sides cannot be told apart: the module {stranger}")
            side.run.record.complete = True
            side.note_packages()
        if self.is_a_range and not _has_times(after.run.record) and not _is_wrong(after.run.record):
            self.passed_over.append(_why_none(after.run.record, new.commit))
            return False
        after.run.record.turns_with = before.run.record.id
        step = Step(
            old.commit.name,
            new.commit.name,
            new.commit.subject,
            before.run.record,
            after.run.record,
        )
        self.steps.append(step)
        harness.adopt(after)
        self._save(harness, step)
        return True

    def _harness_in(self, harness: Harness, snapshot: Snapshot) -> Harness:
        twin = harness.twin()
        in_it = partial(observer_in, snapshot, self._origins)
        twin.problems = [(plans, partial(in_it, choose)) for plans, choose in twin.problems]
        twin.run.record.commit = snapshot.commit.hash[:12] or twin.run.record.commit
        return twin

    def _save(self, harness: Harness, step: Step) -> None:
        """Save both records, so that `recurlab bench compare` can show the step again."""
        if harness.folder:
            folder = harness.folder / step.new_name if self.is_a_range else harness.folder
            (folder / "old").mkdir(parents=True, exist_ok=True)
            step.old.save(folder / "old")
            step.new.save(folder)


def _has_times(record: Record) -> bool:
    return any(climb.timed for race in record.races for climb in race.climbs)


def _is_wrong(record: Record) -> bool:
    endings = [climb.ending for race in record.races for climb in race.climbs]
    return any(ending and ending.status == "wrong" for ending in endings)


def _why_none(record: Record, commit: Commit) -> str:
    climbs = [(race, climb) for race in record.races for climb in race.climbs if climb.ending]
    said = [f"{c.solver} at {race.heading}: {c.ending.detail}" for race, c in climbs if c.ending]
    advice = "If the function is new, commit it first."
    return f"nothing could be run on the code of {commit.name}. {' '.join(said[:3])} {advice}"
