"""Gates a deployment on what UCX will do with it. It runs under pytest, with no GPU and no UCX."""

from pathlib import Path

import ucxplain

JOB = ucxplain.Scenario(
    "dgx-h100", ucx="1.20", preset="nixl", settings=Path(__file__).with_name("job.sh")
)


def test_ucx_reads_every_setting() -> None:
    result = JOB.lint(strict=True)
    assert result, str(result)


def test_gpu_memory_moves_with_no_copy() -> None:
    result = JOB.check("gpu-zero-copy")
    assert result, str(result)


def test_large_reads_between_nodes_use_rdma() -> None:
    table = JOB.select("get", peer="inter", mem="cuda")
    assert {lane.transport for lane in table.ranges[-1].lanes} == {"rc_mlx5"}, str(table)


def test_the_next_upgrade_loses_no_offload() -> None:
    result = JOB.diff(JOB.replace(ucx="1.22"), mem="cuda", peer="inter", fail_on="emulation")
    assert result, str(result)
