"""`practice` sets problems, marks them, and shows the working."""

import ipywidgets
import pytest

from kmeans_lab import exam, widgets
from kmeans_lab.exam.concepts import CONCEPTS
from kmeans_lab.exam.problem import written
from kmeans_lab.widgets.lifetime import parts_of
from kmeans_teacher.quiz import variants


def boxes(user):
    found = [part for part in parts_of(user.widget) if isinstance(part, ipywidgets.Text)]
    return {box.description: box for box in found}


def answer(user, texts):
    for label, text in zip(user.widget.task.answers, texts, strict=True):
        boxes(user)[label].value = text
    return user.click("Check").caption


def page(user):
    return "".join(p.value for p in parts_of(user.widget) if isinstance(p, ipywidgets.HTML))


@pytest.mark.parametrize("kind", exam.KINDS)
def test_mistakes_are_named_and_the_working_waits_for_the_right_answer(drive, kind):
    user = drive(widgets.practice(kind))
    task, unsolved = user.widget.task, user.frame["data"]
    for mistake, made in task.mistakes.items():
        assert mistake in answer(user, map(written, made))
        assert any("kl-wrong" in box._dom_classes for box in boxes(user).values())
    assert "<table>" not in page(user)
    assert answer(user, map(str, task.answers.values())).startswith("All")  # As 1/4, not 0.25.
    assert "<table>" in page(user)
    assert user.frame["data"] != unsolved or kind == "silhouette"


def test_numbers_may_be_written_in_any_usual_way_and_other_text_gets_a_hint(drive):
    user = drive(widgets.practice("silhouette"))
    a, b, score = map(written, user.widget.task.answers.values())
    assert answer(user, [f" {a}.0 ", f"+{b}", score.replace("0.", ",")]).startswith("All")
    assert answer(user, [a, "99", score]) == "2 of 3 right. Look again at “b”."
    for text in "", "1/0", "nan", "1e999999999", "<b>", "9" * 5000, "1,2,3", "²":
        assert answer(user, [a, text, score]).startswith("“b” needs a number")


def test_the_first_problem_is_fixed_and_the_later_ones_are_fresh(drive):
    one, other = drive(widgets.practice()), drive(widgets.practice())
    first = one.widget.task
    assert first == other.widget.task != drive(widgets.practice(seed=1)).widget.task
    answer(one, "1234")
    assert "<table>" in page(one.click("Show working"))
    assert first != one.click("New problem").widget.task != other.click("New problem").widget.task
    assert "<table>" not in page(one)
    assert {(box.value, box._dom_classes) for box in boxes(one).values()} == {("", ("kl-answer",))}
    assert boxes(one.set("Problem", "silhouette")).keys() == {"a", "b", "Silhouette"}


def test_check_marks_the_text_that_came_with_it_until_a_box_is_edited(drive):
    user = drive(widgets.practice("silhouette"))
    right = [*map(written, user.widget.task.answers.values())]
    user.widget.answer({"typed": right})
    boxes(user)["a"].value = right[0]  # The box's own message, which comes late.
    assert user.caption.startswith("All 3")
    boxes(user)["a"].value = "1234"
    assert user.caption.endswith("press Check.") and "kl-right" not in boxes(user)["a"]._dom_classes


def test_concepts_come_round_in_turn_and_each_choice_is_explained(drive):
    user, titles = drive(widgets.practice("step", "concepts")), set()
    user.widget._kind.value = "concepts"
    task = user.widget.task
    for letter, (words, why) in task.choices.items():
        assert why not in page(user)
        user[f"{letter}. {words}"].click()
        assert user.caption == f"{letter} is {'right' if letter == task.answer else 'wrong'}. {why}"
    user["Show working"].click()
    assert user.caption.startswith(f"{task.answer} is right.")
    before = len(ipywidgets.widgets.widget._instances)
    for _ in CONCEPTS:
        user["New problem"].click()
        titles.add(user.widget.task.title)
    assert len(titles) == 13 and len(ipywidgets.widgets.widget._instances) == before


def test_an_exams_seed_does_not_replay_the_exam(drive):
    assert drive(widgets.practice("step", seed=7)).widget.task not in variants("step", 20, "7")


def test_an_unknown_kind_is_refused():
    with pytest.raises(ValueError, match=r"'steps' is not a kind of problem\. Use step, converge"):
        widgets.practice("steps")
