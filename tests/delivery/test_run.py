"""run.py, in a project whose real .venv gets a stand-in for pip, so that nothing is downloaded."""

import importlib.util
import shutil
import subprocess
import sys

import pytest

PIP = """
import pathlib, sys
if "install" in sys.argv:
    print(sys.argv[-1], file=open("installs", "a"))
    status = pathlib.Path("status")
    sys.exit(int(status.read_text()) if status.exists() else 0)
"""


@pytest.fixture
def project(tmp_path, pytestconfig):
    root = tmp_path / "my cöurse"
    (root / "tools").mkdir(parents=True)
    shutil.copy(pytestconfig.rootpath / "run.py", root)
    (root / "pyproject.toml").write_text("# version 1")
    (root / "pip.py").write_text(PIP)  # python -m looks in the working folder first
    (root / "pytest.py").write_text("import sys; print(sys.prefix, *sys.argv[1:]); sys.exit(3)")
    (root / "tools" / "refresh.py").write_text("print('refreshed')")
    return root


def run(project, *arguments):
    command = [sys.executable, project / "run.py", *arguments]
    return subprocess.run(command, cwd=project.parent, capture_output=True, text=True)


def installs(project):
    return (project / "installs").read_text().split()


def test_the_tests_run_in_the_venv_with_strict_nbval_and_their_exit_status(project):
    result = run(project, "test", "-x")
    assert result.returncode == 3
    assert result.stdout.strip().endswith(".venv --nbval --nbval-current-env -x")


def test_only_a_new_need_installs_again(project):
    for command in "refresh", "refresh", "test", "test", "refresh":
        run(project, command)
    assert installs(project) == [".", ".[test]"]
    (project / "pyproject.toml").write_text("# version 2")
    run(project, "test")
    run(project, "refresh")
    assert installs(project) == [".", ".[test]", ".[test]"]


@pytest.mark.parametrize(("status", "survives"), [(1, True), (137, False)])
def test_a_failed_install_is_retried_and_a_killed_one_starts_afresh(project, status, survives):
    run(project, "refresh")
    (project / ".venv" / "package").touch()
    (project / "status").write_text(str(status))
    assert "Run this command again" in run(project, "test").stderr

    (project / "status").unlink()
    assert run(project, "test").returncode == 3
    assert installs(project) == [".", ".[test]", ".[test]"]
    assert (project / ".venv" / "package").exists() == survives


def test_a_python_with_no_way_to_get_pip_is_told_what_to_install(project, monkeypatch):
    spec = importlib.util.spec_from_file_location("run", project / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.setattr(module, "succeeds", lambda *_: False)
    with pytest.raises(SystemExit, match="python3-venv"):
        module.prepare(".")
