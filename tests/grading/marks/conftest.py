import re

import pytest
from bs4 import BeautifulSoup

from kmeans_teacher.grading import batch


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


@pytest.fixture
def quick(course, runs, monkeypatch):
    """A course that trusts its master, and runs no notebook that another test has run."""
    monkeypatch.setattr(batch, "try_out", lambda master, sandbox: master)
    (course.out / ".records").mkdir(parents=True)
    (course.out / ".records" / "runs").symlink_to(runs)
    return course


@pytest.fixture
def mark_all(course):
    """Give each written answer a 0, and grade again."""

    def mark(*options):
        course.grade()
        for number in range(len(course.rows("written.csv"))):
            course.edit("written.csv", number, mark="0")
        return course.grade(*options)

    return mark


@pytest.fixture
def standing(course):
    return lambda: {row["student"]: (row["status"], row["score"]) for row in course.rows()}


@pytest.fixture(scope="session")
def visible():
    """Return the text that a browser shows of some HTML."""

    def text_of(html):
        page = BeautifulSoup(html, "html.parser")
        for hidden in page.select("style, title"):
            hidden.extract()
        return re.sub(r"\s+", " ", page.get_text()).strip()

    return text_of
