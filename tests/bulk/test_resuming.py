"""The same files come out, whatever makes them and whatever happens on the way."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from mathtale.cli.main import main

FLAGS = [
    "-n",
    "3000",
    "--seed",
    "1",
    "--per-story",
    "25",
    "--shard-size",
    "500",
    "--splits",
    "90,10",
    "--lang",
    "en,zh",
]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    assert main(["dataset", *FLAGS, "--workers", "1", "-o", str(folder)]) == 0
    return contents(folder)


def start(folder, *flags):
    """A run in its own process, once it has written a shard."""
    command = [sys.executable, "-m", "mathtale", "dataset", *FLAGS, "-o", folder, *flags]
    process = subprocess.Popen(command, env=os.environ | {"PYTHONHASHSEED": "7"})
    while not list(folder.glob("*.jsonl")):
        assert process.poll() is None
        time.sleep(0.02)
    return process


def workers(process):
    return [
        child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline())
    ]


def test_two_workers_and_the_loss_of_one(whole, tmp_path):
    process = start(tmp_path, "--workers", "2")
    workers(process)[0].kill()
    assert process.wait() == 0 and contents(tmp_path) == whole


def test_a_kill_leaves_whole_shards_and_no_workers_and_the_run_goes_on(whole, run, tmp_path):
    process = start(tmp_path, "--workers", "2")
    process.send_signal(signal.SIGSTOP)
    run("dataset", *FLAGS, "-o", tmp_path).assert_refused("Another run")
    children = workers(process)
    process.kill()
    process.wait()
    _, alive = psutil.wait_procs(children, timeout=3)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
    left = {name: data for name, data in contents(tmp_path).items() if not name.startswith(".")}
    assert left.items() < whole.items() and "manifest.json" not in left
    run("dataset", *FLAGS, "--seed", "2", "-o", tmp_path).assert_refused("other settings (seed)")
    assert run("dataset", *FLAGS[:2], *FLAGS[4:], "--workers", "1", "-o", tmp_path).status == 0
    assert contents(tmp_path) == whole


def test_a_full_disk_and_then_a_damaged_shard(whole, run, tmp_path, monkeypatch):
    def fsync(descriptor):
        if len(list(tmp_path.glob("train-*"))) == 3:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fsync)
        run("dataset", *FLAGS, "--workers", "1", "-o", tmp_path).assert_refused("No space left")
    first = tmp_path / "train-00000.jsonl"
    written = first.stat().st_mtime_ns
    (tmp_path / "train-00002.jsonl").write_bytes(b"{}\n")
    assert run("dataset", *FLAGS, "--workers", "1", "-o", tmp_path).status == 0
    assert contents(tmp_path) == whole
    assert run("dataset", *FLAGS, "-o", tmp_path).status == 0 and first.stat().st_mtime_ns == written
    run("dataset", *FLAGS, "--layout", "chat", "-o", tmp_path).assert_refused("other settings (layout)")


def test_a_folder_with_other_files_is_left_alone(run, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    run("dataset", *FLAGS, "-o", tmp_path).assert_refused("holds other files")
    run("dataset", *FLAGS, "-o", tmp_path / "README.md").assert_refused("Not a directory")
    assert contents(tmp_path) == {"README.md": b"mine"}


def test_a_ray_cluster_of_two_nodes_that_loses_one(whole, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this keeps Ray to loopback
    from ray.cluster_utils import Cluster

    node = {
        "num_cpus": 1,
        "object_store_memory": 100 * 2**20,
        "node_ip_address": "127.0.0.1",
        "include_dashboard": False,
    }
    cluster = Cluster(initialize_head=True, head_node_args=node)
    try:
        second = cluster.add_node(**node)
        assert cluster.address.startswith("127.0.0.1:")
        process = start(tmp_path, "--ray", cluster.address)
        (raylet,) = second.all_processes["raylet"]
        busy = [p for p in psutil.Process(raylet.process.pid).children() if "ray::" in " ".join(p.cmdline())]
        assert busy and not (tmp_path / "manifest.json").exists()
        cluster.remove_node(second, allow_graceful=False)
        assert process.wait(timeout=300) == 0
    finally:
        cluster.shutdown()
    assert contents(tmp_path) == whole
