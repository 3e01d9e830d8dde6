"""Run tests inside Pyodide. A test that uses a library which cannot be had there is skipped."""

import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import pytest

ABSENT = {"pandas", "scipy", "sklearn", "polars", "pyarrow", "hypothesis", "otter", "nbformat"}
ABSENT |= {"PIL", "matplotlib", "psutil", "jinja2"}


class Absent(type):
    """Anything from such a library."""

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("__") or name == "pytestmark":
            raise AttributeError(name)
        return Absent(name, (), {})

    def __call__(cls, *args: Any, **keywords: Any) -> Any:
        if "PYTEST_CURRENT_TEST" in os.environ:
            pytest.skip(f"{cls.__name__} is not here")
        return cls  # A module may use it as it loads, and still have tests that do not.

    def __iter__(cls) -> Any:
        return iter(())

    def __ior__(cls, other: object) -> Any:
        return cls  # as when a module adds its filters to Jinja's


class Finder:
    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.split(".")[0] in ABSENT else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = lambda name: getattr(Absent(name, (), {}), name)


def main(arguments: list[str]) -> int:
    os.chdir("/project")
    sys.dont_write_bytecode = True
    sys.path.insert(0, "/project")
    sys.meta_path.insert(0, Finder())
    return pytest.main(["-q", "-p", "no:cacheprovider", "--capture=sys", "--tb=short", *arguments])
