from types import SimpleNamespace

import pytest

from gensim_pu.training import memory

MACHINE, RESIDENT = 10_000, 100
V1 = "memory.limit_in_bytes"
V1_UNLIMITED = 2**63 - 4096

# What /proc/self/cgroup says, the files under /sys/fs/cgroup, and the limit that binds.
TREES = {
    "v2 container": ("0::/", {"memory.max": 900}, 900),
    "v2 without a limit": ("0::/user.slice", {"user.slice/memory.max": "max"}, None),
    "v2 job above its step": (
        "0::/slurm/job_7/step_0",
        {"slurm/job_7/step_0/memory.max": "max", "slurm/job_7/memory.max": 700},
        700,
    ),
    "v2 tighter parent": ("0::/a/b", {"a/b/memory.max": 800, "a/memory.max": 600}, 600),
    "v2 tighter child": ("0::/a/b", {"a/b/memory.max": 500, "a/memory.max": 600}, 500),
    "v2 sibling": ("0::/a/b", {"a/c/memory.max": 200}, None),
    "v1 job above its step": (
        "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7/step_0\n0::/",
        {
            f"memory/slurm/job_7/step_0/{V1}": V1_UNLIMITED,
            f"memory/slurm/job_7/{V1}": 700,
            f"memory/other/{V1}": 200,
        },
        700,
    ),
    "v1 container mounted as the root": ("4:memory:/docker/abc", {f"memory/{V1}": 400}, 400),
    "v1 shared hierarchy": ("4:hugetlb,memory:/a", {f"memory/a/{V1}": 400}, 400),
    "v1 without a limit": ("4:memory:/", {f"memory/{V1}": V1_UNLIMITED}, None),
    "limit above the machine's": ("0::/", {"memory.max": 2 * MACHINE}, None),
    "not Linux": (None, {}, None),
}


@pytest.mark.parametrize("name", TREES)
def test_free_memory_keeps_to_the_tightest_limit(name, tmp_path, monkeypatch):
    groups, files, limit = TREES[name]
    if groups is not None:
        (tmp_path / "own").write_text(groups + "\n")
    for path, value in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(f"{value}\n")
    monkeypatch.setattr(memory, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "_CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(memory, "_resident", lambda: RESIDENT)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=MACHINE))
    assert memory._free() == (MACHINE if limit is None else limit - RESIDENT)
