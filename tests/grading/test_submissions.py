"""Whose file is whose, which one counts, and where the written answers are."""

import io
import json
import zipfile

import pytest

from kmeans_lab.grading import submissions
from kmeans_lab.grading.choosing import choose_notebook
from kmeans_lab.grading.limits import Ungradable
from kmeans_lab.grading.notebooks import Cell
from kmeans_lab.grading.written import BLANK, NOT_FOUND, written_answers


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture(params=["zip", "folder"])
def chosen(request, tmp_path, small):
    """Return, for each student, the name of the file to grade or the reason that there is none."""

    def choose(files):
        source = tmp_path / "download.zip"
        source.write_bytes(zipped(files))
        if request.param == "folder":
            with zipfile.ZipFile(source) as archive:
                archive.extractall(source := tmp_path / "download")
        found = {}
        for submission in submissions.find_submissions(source):
            try:
                file = choose_notebook(submission.files, small.assignment).file
                found[submission.student] = file.path.name + " late" * file.late
            except Ungradable as fault:
                found[submission.student] = fault.status
        return found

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


def test_a_plain_folder_inside_another(chosen, answered, small, as_notebook):
    files = {
        "a.b.ipynb": answered(),
        "renamed.ipynb.txt": answered(),
        "zipped.zip": zipped({"work/small.ipynb": answered(), "__MACOSX/._small.ipynb": "?"}),
        "folder/blank.ipynb": small.student_notebook,
        "folder/mine.IPYNB": answered(),
        "folder/.ipynb_checkpoints/mine-checkpoint.ipynb": answered(best_k=1),
        "two/first.ipynb": answered(),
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


def test_names_that_only_look_like_canvas_stay_apart(chosen, answered):
    names = ["hw_2027_01_a", "hw_2027_01_b"]
    assert list(chosen({f"{name}.ipynb": answered() for name in names})) == names


def test_a_file_over_the_limit_is_not_read(chosen, answered, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_FILE_BYTES", 100)
    assert chosen({"a.ipynb": answered()}) == {"a": "too large"}


def test_a_name_in_utf8_without_the_flag_keeps_its_accents(tmp_path):
    content = zipped({"XXl_1_2_a.ipynb": "{}"}).replace(b"XX", "é".encode())
    (tmp_path / "a.zip").write_bytes(content)
    assert submissions.find_submissions(tmp_path / "a.zip")[0].student == "él_1"


def test_a_link_to_the_master_is_not_followed(tmp_path, small):
    (tmp_path / "a.ipynb").symlink_to(small.path)
    with pytest.raises(Ungradable, match="link"):
        choose_notebook(submissions.find_submissions(tmp_path)[0].files, small.assignment)


def test_a_foreign_kernel_changes_nothing(chosen, answered):
    notebook = json.loads(answered())
    notebook["metadata"] = {"kernelspec": {"name": "conda-env-course-py"}, "otter": 7}
    assert chosen({"a.ipynb": "\ufeff" + json.dumps(notebook)}) == {"a": "a.ipynb"}


QUESTION, PLACEHOLDER = (
    "### Why?\n\nSay why the loop ends.",
    "_Type your answer here, replacing this text._",
)


@pytest.mark.parametrize(
    ("texts", "answer"),
    [
        ([QUESTION, "One.", "Two."], "One.\n\nTwo."),
        ([QUESTION, PLACEHOLDER, "Below."], "Below."),
        ([QUESTION, f"{PLACEHOLDER} After."], "After."),
        ([f"{QUESTION}\nInside.", PLACEHOLDER], "Inside."),
        ([QUESTION, PLACEHOLDER], BLANK),
        ([QUESTION], NOT_FOUND),
        (["Somewhere."], NOT_FOUND),
    ],
)
def test_a_written_answer_is_found_without_any_metadata(small, texts, answer):
    cells = [Cell("markdown", text) for text in [*texts, "## Hand it in", "Not an answer."]]
    assert written_answers(small.assignment, cells) == {"why": answer}
