"""scripts/setup says what it needs before it installs anything."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT

LINUX = {"system": "Linux", "machine": "x86_64", "libc_ver": ("glibc", "2.28")}
MAC = {"system": "Darwin", "machine": "arm64", "mac_ver": ("14.0", "", "")}


@pytest.mark.parametrize(
    ("machine", "said"),
    [
        (LINUX | {"python_version": "3.10.9"}, "Python 3.11 to 3.14"),
        (LINUX | {"python_version": "3.15.0"}, "Python 3.11 to 3.14"),
        (LINUX | {"libc_ver": ("glibc", "2.17")}, "has no build"),
        (LINUX | {"libc_ver": ("", "")}, "has no build"),
        (MAC | {"machine": "x86_64"}, "has no build"),
        (MAC | {"mac_ver": ("13.7.1", "", "")}, "has no build"),
        (MAC | {"python_version": "3.14.2"}, "Installing"),
        (LINUX | {"python_version": "3.11.0"}, "Installing"),
    ],
)
def test_setup_installs_only_where_torch_has_a_wheel(tmp_path, machine, said):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name in ["pyproject.toml", "constraints.txt"]:
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/python").symlink_to(sys.executable)
    (tmp_path / ".venv/bin/pip").symlink_to(shutil.which("true"))
    lines = [f"platform.{key} = lambda *_: {value!r}" for key, value in machine.items()]
    (tmp_path / "sitecustomize.py").write_text("\n".join(["import platform", *lines]))
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run([tmp_path / "scripts/setup"], env=environment, capture_output=True)
    assert said in done.stderr.decode()
    assert (done.returncode == 0) == (said == "Installing")
