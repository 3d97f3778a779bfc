"""The module against the command, which test_python.sh puts on PATH."""

from __future__ import annotations

import copy
import json
import os
import pickle
import re
import subprocess
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ucxplain
from ucxplain import Result, Scenario

ROOT = Path(__file__).parents[4]
KEPT = ROOT / "tests/compatibility/0.1.0/files"
UCX = os.environ["UX_TEST_UCX"]
JOB = Scenario("pcie-gpu-tcp", peer="intra", mem="cuda", settings={"UCX_RNDV_THRESH": "8k"})
WORDS = "--machine pcie-gpu-tcp --peer intra --mem cuda UCX_RNDV_THRESH=8k"
TCP = Scenario("laptop", settings={"UCX_TLS": "tcp"})

QUESTIONS: dict[str, Callable[[], Result]] = {
    f"select {WORDS}": JOB.select,
    f"select {WORDS} --op get --ucx-prefix {UCX}": lambda: JOB.select("get", ucx_prefix=UCX),
    f"explain {WORDS} --op get --size 1M --why-not tcp": lambda: JOB.explain(
        "get", "1M", why_not="tcp"
    ),
    f"check {WORDS} --policy gpu-zero-copy --op get": lambda: JOB.check("gpu-zero-copy", op="get"),
    f"diff {WORDS} --to-ucx 1.18": lambda: JOB.diff(JOB.replace(ucx="1.18")),
    f"config {WORDS} UCX_TSL=rc --strict": lambda: JOB.lint({"UCX_TSL": "rc"}, strict=True),
    "fix --machine laptop UCX_TLS=tcp --avoid tcp,staged --effort 9": lambda: TCP.fix(
        avoid=["tcp", "staged"], effort=9
    ),
    f"import {KEPT}/job.log": lambda: ucxplain.import_logs(KEPT / "job.log"),
    f"diagnose {KEPT}/job.env --machine cpu-ib --set nics=1 UCX_TLS=tcp": lambda: ucxplain.diagnose(
        KEPT / "job.env", machine="cpu-ib", set={"nics": 1}, settings={"UCX_TLS": "tcp"}
    ),
    "protocols get/* --mem cuda": lambda: ucxplain.protocols("get/*", mem="cuda"),
    "select --machine dgx-a100 --op put --op get --set gpudirect=false --remote-allocated "
    "--remote-setting UCX_CUDA_IPC_CACHE=n": lambda: Scenario(
        "dgx-a100",
        op=["put", "get"],
        set={"gpudirect": False},
        remote_allocated=True,
        remote_settings={"UCX_CUDA_IPC_CACHE": False},
    ).select(),
}


def command(words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["ucxplain", *words.split()], capture_output=True, text=True)


@pytest.mark.parametrize("words", QUESTIONS)
def test_a_result_is_the_commands(words: str) -> None:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = QUESTIONS[words]()
    expected = command(f"{words} --json")
    assert result.to_json() == expected.stdout
    assert bool(result) == (expected.returncode == 0)
    assert f"{result}\n" == command(words).stdout
    assert "".join(f"ucxplain: warning: {w.message}\n" for w in caught) == expected.stderr
    assert all(warning.filename == __file__ for warning in caught)
    keys = json.loads(expected.stdout)
    assert json.loads(json.dumps({key: getattr(result, key) for key in keys}, default=vars)) == keys


def test_the_manuals_examples_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    (tmp_path / "job.log").write_text(command(f"select {WORDS} --op get --format ucx").stdout)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(blocks) > 2
    exec("\n".join(blocks), {})


def test_the_first_example_gives_what_it_says() -> None:
    job = Scenario("dgx-h100", peer="inter", mem="cuda", settings={"UCX_MAX_RNDV_RAILS": "1"})
    assert job.select("get").ranges[-1].protocol == "get/zcopy"
    assert job.select("get").ranges[-1].max is None
    assert job.explain("get", size=1 << 20).candidates[0].verdict == "selected"
    assert job.check("gpu-zero-copy").violations == []
    assert job.diff(job.replace(ucx="1.18")).changes


@pytest.mark.parametrize(
    ("ask", "kind", "text"),
    [
        (lambda: Scenario("dgx-h10"), ucxplain.InputError, "did you mean 'dgx-h100'"),
        (lambda: JOB.replace(per="inter"), ucxplain.InputError, "the nearest is peer"),
        (lambda: JOB.replace(settings={"UCX_TSL": "rc"}), ucxplain.InputError, "UCX_TSL"),
        (lambda: JOB.select("get\0put"), ucxplain.InputError, "null character"),
        (lambda: JOB.explain("get", -1), ucxplain.InputError, "no number of bytes"),
        (lambda: JOB.replace(overlay=[ucxplain.Text(""), "x"]), ucxplain.InputError, "stand alone"),
        (
            lambda: JOB.check("gpu-zero-copy", mem="host"),
            ucxplain.InputError,
            "nothing was checked",
        ),
        (lambda: JOB.fix("gpu-zero-copy", mem="host"), ucxplain.InputError, "nothing was checked"),
        (lambda: JOB.replace(ucx=1.20), ucxplain.InputError, "write it as a string"),
        (lambda: ucxplain.protocols(ucx=1.20), ucxplain.InputError, "write it as a string"),
        (lambda: JOB.replace(settings={"peer": "inter"}), ucxplain.InputError, "no UCX_ variable"),
        (lambda: JOB.replace(settings={"UCX_TLS": {"rc"}}), ucxplain.InputError, "no string"),
        (lambda: Scenario("laptop", UCX_TLS="tcp"), ucxplain.InputError, 'settings={"UCX_TLS"'),
        (lambda: JOB.replace(settings="missing.sh"), ucxplain.InputError, "missing.sh"),
        (lambda: JOB.replace(peer=["self", "inter"]), ucxplain.InputError, "takes one value"),
        (lambda: JOB.replace(machine=None), ucxplain.InputError, "machine"),
        (lambda: JOB.diff("1.18"), ucxplain.InputError, "takes a Scenario"),  # type: ignore[arg-type]
        (
            lambda: JOB.diff(JOB.replace(ucx="1.18"), ucx="1.20"),
            ucxplain.InputError,
            "differ in ucx",
        ),
        (
            lambda: JOB.diff(TCP, settings={"UCX_TLS": "sm"}),
            ucxplain.InputError,
            "differ in settings",
        ),
        (lambda: JOB.check(ucxplain.Text("format: 1")), ucxplain.InputError, "write it to a file"),
        (
            lambda: ucxplain.diagnose(ucxplain.Text("log")),
            ucxplain.InputError,
            "write it to a file",
        ),
        (lambda: TCP.select(settings={"UCX_TLS": "self"}), ucxplain.RefusedError, "self"),
        (lambda: JOB.select(ucx_prefix="nowhere"), ucxplain.UnavailableError, "no UCX at nowhere"),
    ],
)
def test_a_failure_is_an_exception_that_names_its_cause(
    ask: Callable[[], object], kind: type[Exception], text: str
) -> None:
    with pytest.raises(kind, match=text):
        ask()


def test_a_users_text_stays_text_in_a_notebook() -> None:
    machine = json.loads(command("machines laptop --json").stdout) | {"name": "<b>é&\x1b[2J"}
    result = Scenario(ucxplain.Text(json.dumps(machine))).select("put")
    assert "&lt;b&gt;é&amp;" in result._repr_html_()
    assert re.findall(r"<[^>]*>|\x1b", result._repr_html_()) == ["<pre>", "</pre>"]


def test_a_scenario_keeps_its_values_and_reads_no_environment(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.setenv("UCX_TLS", "tcp")
    settings = {"UCX_RNDV_THRESH": "5000"}
    job = Scenario("laptop", settings=settings)
    settings["UCX_RNDV_THRESH"] = "6000"
    last = job.replace(ucx="1.20").select("tag_send").ranges[-1]
    assert (last.min, last.lanes[0].transport) == (5000, "cma")
    assert job.replace(settings=None).select("tag_send").ranges[-1].min != 5000


def stated(job: Scenario) -> dict[str, str]:
    names = ("UCX_TLS", "UCX_RNDV_THRESH")
    return {one.name: one.value for one in job.lint().settings if one.name in names}


def test_a_dict_merges_by_name_and_keeps_files_that_are_read_once(tmp_path: Path) -> None:
    script = tmp_path / "job.sh"
    script.write_text("export UCX_TLS=tcp\n")
    job = Scenario("laptop", settings=script).replace(settings={"UCX_RNDV_THRESH": 5000})
    twin = pickle.loads(pickle.dumps(job))
    script.unlink()
    for same in (job, twin, copy.deepcopy(job), job.replace(machine="cpu-ib", settings={})):
        assert stated(same) == {"UCX_TLS": "tcp", "UCX_RNDV_THRESH": "5000"}
    listed = job.replace(settings={"UCX_TLS": ["sm", "tcp"]})
    assert stated(listed) == {"UCX_TLS": "sm,tcp", "UCX_RNDV_THRESH": "5000"}
    unset = listed.replace(settings={"UCX_TLS": None})
    assert stated(unset) == {"UCX_TLS": "all", "UCX_RNDV_THRESH": "5000"}
    other = unset.replace(settings=None).replace(settings=ucxplain.Text("export UCX_TLS=sm"))
    assert stated(other)["UCX_TLS"] == "sm"
    assert not job.diff(listed, settings={"UCX_RNDV_THRESH": 9000})


def test_the_peer_keeps_nothing_of_a_file_that_was_replaced() -> None:
    peer = ucxplain.Text("export UCX_RNDV_THRESH=5000")
    job = Scenario("laptop", settings=ucxplain.Text("export UCX_TLS=tcp"), remote_settings=peer)
    fresh = Scenario("laptop", remote_settings=peer)
    assert job.replace(settings=None).select("put").ranges == fresh.select("put").ranges


def test_an_install_takes_its_own_variable_from_any_directory(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.chdir(UCX)
    job = Scenario("laptop", settings={"UCX_MY_KNOB": True}, ucx_prefix=".")
    monkeypatch.chdir("/")
    assert job.select("put", peer="intra").basis == "live"


def test_scenarios_and_results_go_to_other_threads_and_processes() -> None:
    table = JOB.select("get")
    for twin in (
        pickle.loads(pickle.dumps(table)),
        copy.deepcopy(table),
        pickle.loads(pickle.dumps(JOB)).select("get"),
    ):
        assert (twin.ranges, str(twin), bool(twin)) == (table.ranges, str(table), True)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(JOB.select, ["get"] * 16)) == [table] * 16


def test_the_package_is_typed_and_has_the_commands_version() -> None:
    assert Path(ucxplain.__file__).with_name("py.typed").exists()
    assert ucxplain.__version__ == ucxplain.version()
    assert ucxplain.version() == json.loads(command("--version --json").stdout)["version"]
