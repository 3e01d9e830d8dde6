"""Whose file is whose, and which one counts."""

import io
import json
import random
import zipfile

import pytest

from kmeans_teacher.grading.handins import files as files_module
from kmeans_teacher.grading.handins.owners import find_submissions
from kmeans_teacher.grading.handins.results import grade_student
from kmeans_teacher.grading.handins.roster import Roster


def nobody(name):
    return False


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture(scope="module")
def records(tmp_path_factory, runs):
    """One folder for all the tests, so that each notebook runs once."""
    folder = tmp_path_factory.mktemp("records")
    (folder / "runs").symlink_to(runs)
    return folder


@pytest.fixture(params=["zip", "folder"])
def chosen(request, tmp_path, small, records, unisolated):
    """Return, for each student, the name of the file to grade or the reason that there is none."""

    def choose(files):
        source = tmp_path / "download.zip"
        source.write_bytes(zipped(files))
        if request.param == "folder":
            with zipfile.ZipFile(source) as archive:
                archive.extractall(source := tmp_path / "download")
        roster = Roster(small.assignment, records)
        students = roster.take_in(source, find_submissions(source, "small", [], nobody))
        for student in students:
            student.is_in_sheet = student.lms == "Canvas"
        results = [grade_student(student, roster, unisolated) for student in students]
        return {
            r.student.name: r.failure
            or r.notebook.name + " late" * r.late + " held" * bool(r.doubt)
            for r in results
        }

    return choose


def test_a_canvas_download(chosen, answered):
    assert chosen(
        {
            "student01_101_900_small.ipynb": answered(best_k=1),
            "student01_LATE_101_1000_small-1.ipynb": answered(),
            "e\u0301le\u0300ve_b_102_902_my_2_3_work.ipynb": answered(),
            "élève_b_102_903_notes.pdf": "%PDF",
            "LATE_anon_a1B2c_904_small.ipynb": answered(),
            "student04_104_text.html": "<p>",
        }
    ) == {
        "student01_101": "student01_LATE_101_1000_small-1.ipynb late",
        "élève_b_102": "élève_b_102_902_my_2_3_work.ipynb",
        "anon_a1B2c": "LATE_anon_a1B2c_904_small.ipynb late",
        "student04_104": "no notebook",
    }


def test_a_moodle_download_with_folders_or_without(chosen, answered):
    assert chosen(
        {
            "Élève A_11_assignsubmission_file/Untitled.ipynb": answered(),
            "Élève A_11_assignsubmission_onlinetext/onlinetext.html": "<p>",
            "Élève A_12_assignsubmission_file_/small.ipynb": answered(best_k=1),
            "Élève A_12_assignsubmission_file_/small (1).ipynb": answered(),
            "Student C_13_assignsubmission_file_small.ipynb": answered(),
        }
    ) == {
        "Élève A_11": "Untitled.ipynb",
        "Élève A_12": "small (1).ipynb",
        "Student C_13": "Student C_13_assignsubmission_file_small.ipynb",
    }


def test_a_plain_folder_inside_another(chosen, answered, as_notebook):
    files = {
        "a.b.ipynb": answered(),
        "renamed.ipynb.txt": answered(),
        "zipped.zip": zipped({"work/small.ipynb": answered(), "__MACOSX/._small.ipynb": "?"}),
        "folder/lesson.ipynb": as_notebook([("code", "x = 1")]),
        "folder/mine.IPYNB": answered(),
        "folder/.ipynb_checkpoints/mine-checkpoint.ipynb": answered(best_k=1),
        "two/first.ipynb": answered(body="return 0"),
        "two/second.ipynb": answered(best_k=1),
        "cut.ipynb": answered()[:200],
        "empty.ipynb": "",
        "list.ipynb": "[1]",
        "deep.ipynb": "[" * 10**5,
        "broken.zip": "PK",
        "other.ipynb": as_notebook([("code", "def purity(): pass")]),
        "printed.pdf": "%PDF",
        "bare.ipynb": as_notebook([("code", "best_k = 1")]),
        "lesson.ipynb": as_notebook([("code", "best_k = 1"), *(("markdown", n) for n in "12345")]),
        "long.ipynb": as_notebook([("code", "best_k = 1")] * 2001),
        ".DS_Store": "",
    }
    assert chosen({f"class/{name}": text for name, text in files.items()}) == {
        "a.b": "a.b.ipynb",
        "renamed": "renamed.ipynb.txt",
        "zipped": "small.ipynb",
        "folder": "mine.IPYNB",
        "two": "several notebooks",
        **dict.fromkeys(["cut", "empty", "list", "deep", "broken"], "unreadable"),
        "other": "wrong notebook",
        "printed": "no notebook",
        "bare": "bare.ipynb",
        "lesson": "wrong notebook",
        "long": "too large",
    }


def test_a_blackboard_download(chosen, answered):
    start = "HW_1_{}_attempt_2027-01-0{}-10-00-00"
    assert chosen(
        {
            start.format("s_ann", 2) + ".txt": "Name: Student A (s_ann)\nAssignment: HW_1",
            start.format("s_ann", 2) + "_a.ipynb": answered(),
            start.format("s_ann", 3) + "_b.ipynb": answered(best_k=1),
            start.format("s_bo", 2) + ".txt": "Name: Student B (s_bo)",
        }
    ) == {"s_ann": start.format("s_ann", 3) + "_b.ipynb", "s_bo": "no notebook"}


def test_a_brightspace_download(chosen, answered):
    assert chosen(
        {
            "index.html": "<p>",
            "12345-67890 - Student A - Jan 2, 2027 1005 AM/new.ipynb": answered(best_k=1),
            "12345-67890 - Student A - Jan 2, 2027 115 AM/night.ipynb": answered(),
            "12345-67890 - Student A - Dec 30, 2026 1155 PM/old.ipynb": answered(),
            "222-67890 - Student A-B - Jan 1, 2027 900 PM/done.ipynb": answered(),
            "222-67890 - Student A-B - Jan 2, 2027 900 PM/begun.ipynb": answered(best_k="..."),
            "333-67890 - Student C - 2 janv. 2027 0900 - small.ipynb": answered(),
        }
    ) == {
        "Student A_12345": "new.ipynb",
        "Student A-B_222": "begun.ipynb held",
        "Student C_333": "333-67890 - Student C - 2 janv. 2027 0900 - small.ipynb",
    }


def test_the_choice_follows_the_work_and_not_the_names(chosen, answered, as_notebook):
    early = answered(best_k=1, why=None)
    assert chosen(
        {
            "a_101_1_small.ipynb": answered(),
            "a_101_2_small-Copy1.ipynb": early,
            "b_102_3_small.ipynb": answered(),
            "b_102_4_Untitled.ipynb": as_notebook([("code", "best_k = 1")]),
            "d_104_5_small.ipynb": answered(why="One reason."),
            "d_104_6_small (1).ipynb": answered(why="Another."),
        }
    ) == {
        "a_101": "a_101_1_small.ipynb",
        "b_102": "b_102_3_small.ipynb",
        "d_104": "several notebooks",
    }


def test_names_that_only_look_like_canvas_stay_apart(chosen, answered):
    names = ["hw_2027_01_a", "hw_2027_01_b"]
    assert list(chosen({f"{name}.ipynb": answered() for name in names})) == names


def test_a_file_over_the_limit_is_not_read(chosen, answered, monkeypatch):
    monkeypatch.setattr(files_module, "MAX_FILE_BYTES", 100)
    assert chosen({"a.ipynb": answered()}) == {"a": "too large"}


@pytest.mark.parametrize(
    ("name", "encoding"), [("Zoé", "utf-8"), ("Zoé", "cp437"), ("Müller", "cp437")]
)
def test_a_name_in_a_zip_keeps_its_accents_without_the_flag(tmp_path, name, encoding):
    stand_in = "X" * len(stored := name.encode(encoding))
    content = zipped({f"{stand_in}_1_2_a.ipynb": "{}"}).replace(stand_in.encode(), stored)
    (tmp_path / "a.zip").write_bytes(content)
    assert find_submissions(tmp_path / "a.zip", "small", [], nobody).keys() == {f"{name}_1"}


def test_a_link_to_the_master_is_not_followed(tmp_path, small):
    (tmp_path / "a.ipynb").symlink_to(small.path)
    (student,) = Roster(small.assignment, tmp_path / ".r").take_in(
        tmp_path, find_submissions(tmp_path, "small", [], nobody)
    )
    assert "it is a link" in student.hand_ins[0].faults[0][1]


def test_a_foreign_kernel_changes_nothing(chosen, answered):
    notebook = json.loads(answered())
    notebook["metadata"] = {"kernelspec": {"name": "conda-env-course-py"}, "otter": 7}
    assert chosen({"a.ipynb": "\ufeff" + json.dumps(notebook)}) == {"a": "a.ipynb"}


@pytest.fixture
def take_in(tmp_path, small):
    """Write a folder or zip, and return the whole class as the roster then has it."""
    roster = Roster(small.assignment, tmp_path / "records")

    def take(name, files):
        source = tmp_path / name
        if source.suffix == ".zip":
            source.write_bytes(zipped(files))
        else:
            zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(source)
        found = find_submissions(source, "small", [], lambda name: roster.knows(name, source))
        return {student.name: student for student in roster.take_in(source, found)}

    take.roster = roster
    return take


@pytest.mark.parametrize(
    ("source", "paths", "rows"),
    [
        ("all", ["hw1.ipynb", "hw1 (1).ipynb"], "hw1, hw1 (1)"),
        ("all", ["secA/ann.ipynb", "secA/bob.ipynb"], "ann, bob"),
        ("all", ["secA/ann.ipynb", "secA/bob.ipynb", "cy.ipynb"], "cy, secA held"),
        ("all", ["work/ann.ipynb", "work/bob.ipynb", "notes.txt"], "notes held, work held"),
        ("all.zip", ["Week 1/Sent/ann/small.ipynb", "Week 1/Sent/bob/small.ipynb"], "ann, bob"),
        ("all.zip", ["Week 1/Sent/ann/small.ipynb"], "ann"),
        ("all", ["ann.ipynb", "small.ipynb"], "ann, small"),
        ("all", ["hw_2027_01_ann.ipynb", "hw_2027_02_bob.ipynb", "c.ipynb"], "c, hw_2027 held"),
        ("all.zip", [". Sari_11_assignsubmission_file/a.ipynb"], ". Sari_11"),
        ("Ann_11_assignsubmission_file", ["a.ipynb"], "Ann_11"),
        ("ann_101.zip", ["small.ipynb"], "ann_101"),
        ("ann_101.zip", ["work/small.ipynb", "work/data.csv"], "ann_101"),
        ("ann_101", ["small.ipynb", "Untitled.ipynb"], "ann_101 held"),
        ("week_1", ["ann.ipynb", "bob.ipynb"], "ann, bob"),
        ("late", ["ann_101.ipynb"], "ann_101"),
        ("all.zip", ["class/ann.ipynb", "class/bob.pdf"], "ann, bob held"),
        ("all", ["hw_2027_01_a.ipynb", "hw_2027_02_b.ipynb", "c_1_9_c.ipynb"], "c_1, hw_2027 held"),
        ("all", ["a_1_8_w.zip", "a_1_8_w/w.ipynb", "b_2_9_w.ipynb"], "a_1 held, b_2"),
        ("all", ["a_1_8_w.ipynb", "a_1_8_w.html", "b_2_9_w.ipynb"], "a_1, b_2"),
        ("all", ["ann/a.ipynb", "bob.lee/", "cy/.DS_Store", "cy/"], "ann, bob.lee held, cy held"),
        ("all.zip", ["c/", "c/ann/", "c/ann/a.ipynb", "c/bob/", "__MACOSX/"], "ann, bob held"),
    ],
)
def test_each_notebook_has_a_row_or_is_held(take_in, answered, source, paths, rows):
    students = take_in(source, {path: answered() if "ipynb" in path else "" for path in paths})
    found = [
        name if s.hand_ins[0].notebooks and not s.doubt else f"{name} held"
        for name, s in students.items()
    ]
    assert ", ".join(found) == rows


@pytest.mark.parametrize("source", ["ann_101.zip", "ann_101"])
def test_a_folder_or_zip_named_after_a_student_of_the_class_is_theirs(take_in, answered, source):
    take_in("all.zip", {"ann_101_1_a.pdf": "", "bob_102_2_a.ipynb": answered()})
    assert [*take_in(source, {"mine.ipynb": answered()})] == ["ann_101", "bob_102"]


def test_a_held_folder_may_be_graded_as_a_class_of_its_own(take_in, answered):
    section = {"ann.ipynb": answered(), "bob.ipynb": answered()}
    take_in("all", {"cy.ipynb": answered(), **{f"secA/{n}": text for n, text in section.items()}})
    assert [*take_in("all/secA", section)] == ["ann", "bob", "cy", "secA"]


def test_a_notebook_that_cannot_be_read_holds_the_one_beside_it(take_in, answered):
    students = take_in(
        "all",
        {
            "ann/draft.ipynb": answered(),
            "ann/final.ipynb": answered()[:200],
            "bob.zip": zipped({"bob.ipynb": answered(), "more.zip": zipped({})}),
        },
    )
    assert "ann/final.ipynb: It is empty, damaged" in students["ann"].doubt
    assert "bob.zip/more.zip" in students["bob"].doubt


def test_a_later_notebook_does_not_settle_several_under_its_name(take_in, answered):
    take_in("all", {f"{name}.ipynb": answered() for name in ("secA/ann", "secA/bob", "cy")})
    students = take_in("late", {"secA/di.ipynb": answered(), "ed.ipynb": answered()})
    assert all(f"secA/{name}.ipynb" in students["secA"].doubt for name in ("ann", "bob", "di"))


FOLDERS = ["", "", "", "secA/", "secB/", "Week 1/", "Week 1/Submissions/", "small/", "hw_1/"]
PLAIN = [
    *("{name}.ipynb", "{name}/small.ipynb", "{name}/work/Untitled.ipynb", "small ({n}).ipynb"),
    *("small.ipynb", "hw1-Copy{n}.ipynb", "small_{name}.ipynb", "hw_2027_{n}_{name}.ipynb"),
    *("{name}.ipynb.txt", "{name}.zip", "ann.ipynb", "Ann .ipynb", "{name}/hw_1_2_final.ipynb"),
    *(
        "class_2027_{n}_small.ipynb",
        "hw_2027.ipynb",
        "HW_{name}_lee_attempt_2027-01-02-10-00-00_a.ipynb",
    ),
]
FROM_AN_LMS = [
    "{name}_{n}_9{n}_small.ipynb",
    "Ann Lee_{n}_assignsubmission_file/small.ipynb",
    "HW_1_{name}_attempt_2027-01-02-10-00-00_small.ipynb",
    "{n}-77 - Ann Lee - Jan 2, 2027 905 AM/small.ipynb",
]


@pytest.mark.parametrize("seed", [*range(150), 153, 369])
def test_no_student_is_lost_or_merged_whatever_the_folders_look_like(take_in, answered, seed):
    """Each student hands in one notebook. It must have a row to itself, or be named in a hold."""
    rng, handed_in = random.Random(seed), []
    for source in rng.sample(["all", "late.zip", "ann", "week_2.zip"], rng.randint(1, 2)):
        forms, folders = rng.sample(PLAIN + FROM_AN_LMS, 2), rng.sample(FOLDERS, rng.randint(1, 2))
        outer, files = rng.choice(FOLDERS), {}
        for _ in range(rng.choice([1, 2, 3, 6, 25])):
            n = len(handed_in) + 101
            path = outer + rng.choice(folders) + rng.choice(forms).format(name=f"s{n}", n=n)
            if path not in files:
                text = answered(why=f"I am {n}.")
                files[path] = zipped({"small.ipynb": text}) if path.endswith(".zip") else text
                handed_in.append(n)
        for extra in rng.sample(["notes.txt", "secA/list.csv", ".DS_Store"], rng.randint(0, 1)):
            files[extra] = "text"
        students = take_in(source, files)

    accounted = 0
    for student in students.values():
        notebooks = [notebook for hand_in in student.hand_ins for notebook in hand_in.notebooks]
        listed = [r for h in student.hand_ins for s, r in h.faults if s == "several notebooks"]
        assert len(notebooks) < 2 or all(n.upload in student.doubt for n in notebooks)
        assert not (listed and notebooks) or student.doubt
        accounted += len(notebooks) + sum(r.partition(": ")[2].count(".ipynb") for r in listed)
    assert accounted == take_in.roster.n_found == len(handed_in)
