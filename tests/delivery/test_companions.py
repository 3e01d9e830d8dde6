"""Which of the files in a lecturer's folder go to students."""

import shutil
from pathlib import Path

import nbformat
import pytest

from kmeans_teacher.cli import main
from kmeans_teacher.course import files
from kmeans_teacher.course.contents import gather

DATA = ["bikes.csv", "data/a b.csv", "helpers.py", "marks.csv", "data/marks.csv", ".env"]


@pytest.fixture
def going(mine, write):
    for name in DATA:
        files.write_file(mine / name, name.encode())

    def going(text="", code="", settings=""):
        write("a.ipynb", text, code)
        Path("course.toml").write_text(f'lessons = ["a.ipynb"]\n{settings}')
        return list(gather(mine).data())

    return going


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("%matplotlib inline\nread('./bikes.csv')  # not 'marks.csv'", ["bikes.csv"]),
        ("read(Path('data') / 'a b.csv')", ["data/a b.csv"]),
        ("read(os.path.join('data', 'a b.csv'), sep=';')", ["data/a b.csv"]),
        ("HERE = Path('data')\nread(HERE / 'a b.csv')", ["data/a b.csv"]),
        ("here = 'data'\nread(f'{here}/a b.csv')", ["data/a b.csv"]),
        ("def load(name):\n    read('data/' + name)\nload('a b.csv')", ["data/a b.csv"]),
        ("for name in ['a b.csv']:\n    read(f'data/{name}')", ["data/a b.csv"]),
        ("from helpers import load", ["helpers.py"]),
        ("import helpers as h", ["helpers.py"]),
        ("print('data', '.', '..', '/', '*', '.env', 'see marks.csv', '\\0', 'a' * 999)", []),
        ("x = ___ +", []),
    ],
)
def test_code_takes_the_files_that_it_names(going, code, names):
    assert going(code=code) == names


def test_text_takes_the_files_that_it_links_to(going):
    text = "[a](data/a%20b.csv) [b][1] `[c](marks.csv)` <!-- [d](marks.csv) -->\n\n[1]: bikes.csv"
    assert going(text) == ["bikes.csv", "data/a b.csv"]


@pytest.mark.parametrize("pattern", ["data/a*", "./data/a b.csv", "**/a *.csv"])
def test_course_toml_names_what_code_works_out(going, pattern):
    assert going(settings=f'files = ["{pattern}"]') == ["data/a b.csv"]


def test_course_toml_adds_files_to_a_course_with_no_notebook_of_its_own(going, mine):
    Path("course.toml").write_text('files = ["bikes.csv"]')
    assert gather(mine).needs["01.ipynb"] == {"bikes.csv": b"bikes.csv"}


@pytest.mark.parametrize("pattern", ["data", "data/*.tsv", "../package/*"])
def test_a_pattern_that_would_send_nothing_is_named(going, pattern):
    with pytest.raises(ValueError, match="matches no file"):
        going(settings=f'files = ["{pattern}"]')


def test_a_file_reaches_the_student_the_site_and_colabs_empty_folder(going, mine, monkeypatch):
    going("[the data](bikes.csv)", "read('data/a b.csv')")
    assert main(["copy", "../student"]) == 0
    assert main(["export", "../site", "--repo", "git.example.edu/NAME"]) == 0
    (mine.parent / "colab").mkdir()
    monkeypatch.chdir(mine.parent / "colab")
    code, _, install = nbformat.read("../site/colab/a.ipynb", 4).cells[1].source.partition("%pip")
    exec(code, {})
    assert install.endswith('"git+https://git.example.edu/NAME@colab"')
    for place in "student", "site", "colab":
        found = files.read_all(mine.parent / place)
        assert {n: found[n] for n in DATA if n in found} == {n: n.encode() for n in DATA[:2]}


def test_a_file_beside_a_lesson_that_was_added_to_a_clone_goes_too(mine, write):
    write(files.source() / "a.ipynb", "# A", "read('bikes.csv')")
    files.write_file(files.source() / "bikes.csv", b"1")
    assert main(["copy", "student"]) == 0
    assert Path("student/bikes.csv").read_bytes() == b"1"


@pytest.fixture(scope="module")
def private(tmp_path_factory, pytestconfig):
    """What the lecturer's own commands write, all in one folder."""
    folder = tmp_path_factory.mktemp("private")
    name, handin = "hw1_build_kmeans.ipynb", folder / "uploads/ann_101_9001_hw1.ipynb"
    files.write_file(handin, (pytestconfig.rootpath / "notebooks/homework" / name).read_bytes())
    files.write_file(folder / "uploads/table.csv", b"1")
    files.write_file(folder / "gradescope.zip", b"1")
    grade = ["grade", folder / "masters" / name, handin, "--no-isolation", "--out", folder]
    for command in ["new", folder], ["quiz", "--versions=1", "--out", folder], grade:
        assert main(["homework", *map(str, command)]) == 0
    return folder


@pytest.mark.parametrize("place", [".", "week 1"])
def test_nothing_private_goes_even_if_it_is_named(going, mine, private, place):
    shutil.copytree(private, mine / place, dirs_exist_ok=True)
    assert going("[data](bikes.csv)") == ["bikes.csv"]
    names = [f"{place}/{name}" for name in files.read_all(private)]
    assert {f"{place}/grades.csv", f"{place}/solutions.html"} < set(names)
    for name in names:
        if name.endswith(".ipynb") or "/." in name:
            assert going(f"[it](<{name}>)", f"open({name!r})") == []
        else:
            with pytest.raises(ValueError, match="stay private"):
                going(code=f"open({name!r})")
    with pytest.raises(ValueError, match="stay private"):
        going(settings='files = ["**"]')


@pytest.mark.parametrize("code", ["# BEGIN SOLUTION\nx = 1", "from kmeans_teacher import question"])
def test_a_master_is_refused_even_if_it_is_listed(going, code):
    with pytest.raises(ValueError, match=r"a\.ipynb is a master"):
        going(code=code)
