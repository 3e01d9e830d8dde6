import tomllib

import pytest
import yaml
from packaging.specifiers import SpecifierSet

from kmeans_teacher.course.files import FIRST_LESSON

CONDA_NAMES = {"matplotlib-base": "matplotlib", "nbconvert-core": "nbconvert"}


@pytest.mark.parametrize(
    ("file", "root"), [("environment.yml", "."), ("binder/environment.yml", "..")]
)
def test_conda_installs_what_pyproject_asks_for(file, root, pytestconfig):
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text())["project"]
    environment = yaml.safe_load((pytestconfig.rootpath / file).read_text())
    python, *packages, pip, from_pip = environment["dependencies"]

    split = [package.partition(">=") for package in packages]
    renamed = [CONDA_NAMES.get(name, name) + sign + bound for name, sign, bound in split]
    assert renamed == project["dependencies"]
    assert python.partition("=")[2] in SpecifierSet(project["requires-python"])
    assert (pip, from_pip) == ("pip", {"pip": [f"-e {root}"]})


@pytest.mark.parametrize("file", ["binder/postBuild", "hub/jupyterhub_config.py"])
def test_servers_open_a_lesson_that_exists(file, pytestconfig):
    assert FIRST_LESSON in (pytestconfig.rootpath / file).read_text()
    assert (pytestconfig.rootpath / "notebooks" / FIRST_LESSON).exists()
