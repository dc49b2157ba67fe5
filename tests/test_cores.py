import pytest

from recurlab.host import cores as _cores


@pytest.fixture
def container(tmp_path, monkeypatch):
    def make(listing, files):
        for name, text in {"../../../proc/self/cgroup": listing, **files}.items():
            path = (tmp_path / "sys/fs/cgroup" / name).resolve()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

    monkeypatch.setattr(_cores, "_ROOT", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    _cores._quotas.cache_clear()
    yield make
    _cores._quotas.cache_clear()


@pytest.mark.parametrize(
    ("listing", "files", "threads"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "50000 100000"}, 1),
        ("3:cpu,cpuacct:/x", {"cpu/cpu.cfs_quota_us": "400", "cpu/cpu.cfs_period_us": "100"}, 4),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 64),
    ],
)
def test_a_cpu_quota_limits_the_threads(container, listing, files, threads):
    container(listing, files)
    assert _cores.checked_threads(None) == threads


@pytest.mark.parametrize(
    ("listing", "name"), [("0::/", "memory.max"), ("4:memory:/", "memory/memory.limit_in_bytes")]
)
def test_memory_limits_the_threads_unless_they_are_given(container, listing, name):
    container(listing, {name: "400000000"})
    assert _cores.checked_threads(None, 10**8) == 3
    assert _cores.checked_threads(None, 10**9) == 1
    assert _cores.checked_threads(9, 10**9) == 9
