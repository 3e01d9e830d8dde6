"""Each problem is solved again from its printed words alone, in fractions, by other code."""

import re
from fractions import Fraction
from functools import cache
from statistics import mean, median

import numpy as np
import pytest
from sklearn.metrics import silhouette_samples

from kmeans_lab import KMeans, exam
from kmeans_teacher import quiz

COUNT = 120


@cache
def variants(kind):
    return quiz.variants(kind, COUNT, "a test")


def read(problem):
    """The points and the centers that the question names, as arrays of fractions."""
    text = " ".join(problem.question).replace("\xa0", " ")
    return [
        np.array([[*map(Fraction, re.findall(r"\d+", at))] for at in re.findall(pattern, text)])
        for pattern in (r"\b[A-GP] = (\(.*?\)|\d+)", r"center \d = (\(.*?\)|\d+)")
    ]


def costs(X, centers, power=2):
    return (abs(centers[:, None] - X) ** power).sum(axis=2)


def closest(table):
    assert ((table == table.min(axis=0)).sum(axis=0) == 1).all(), "a tie"
    return table.argmin(axis=0)


def moved(X, labels, middle=mean):
    return np.array([[middle(list(column)) for column in X[labels == k].T] for k in (0, 1)])


def rows(table):
    return [*table.tolist(), (closest(table) + 1).tolist()]


def one_step(X, starts, power, middle):
    table = costs(X, starts, power)
    labels = closest(table)
    assert np.bincount(labels).tolist() == [3, 3]
    return table, labels, moved(X, labels, middle)


# Each solver returns the answers, what the usual mistakes give, and the rows of the tables.


def step(problem):
    X, starts = read(problem)
    table, labels, centers = one_step(X, starts, 2, mean)
    wrong = [moved(X, closest(costs(X, starts, 1))), moved(X, labels, median)]
    wrong.append(moved(np.vstack([X, starts]), np.append(labels, [0, 1])))
    return centers, wrong, rows(table)


def manhattan(problem):
    X, starts = read(problem)
    table, labels, centers = one_step(X, starts, 1, median)
    wrong = [moved(X, closest(costs(X, starts)), median), moved(X, labels)]
    wrong.append(moved(X, labels, lambda values: values[1]))
    return centers, wrong, rows(table)


def converge(problem):
    X, starts = read(problem)

    def run(middle):
        path = [starts]
        while len(path) < 2 or (path[-1] != path[-2]).any():
            path.append(moved(X, closest(costs(X, path[-1])), middle))
        return path[:-1]

    path, medians = run(mean), run(median)
    assert len(path) == 3
    tables = [row for centers in path for row in rows(costs(X, centers, 1))]
    return path[1:], [[path[1], path[1]], [medians[1], medians[-1]]], tables


def inertia(problem):
    X, labels = read(problem)[0], np.repeat([0, 1], 3)
    centers = moved(X, labels)
    assert (closest(costs(X, centers)) == labels).all()
    squares, lengths = (costs(X, centers, power)[labels, range(6)] for power in (2, 1))

    def boxes(each, total=sum):
        return [total(each[:3]), total(each[3:]), total(each)]

    wrong = [boxes(squares**0.5), boxes(lengths), boxes(lengths**2), boxes(squares, mean)]
    return boxes(squares), wrong, [list(labels + 1), list(squares)]


def scaling(problem):
    point, centers = read(problem)
    low, high = np.array([*map(Fraction, re.findall(r"\d+", problem.question[0]))]).reshape(2, 2).T
    raw = costs(point, centers)

    def boxes(scale, scale_centers=True):
        table = costs(scale(point), scale(centers) if scale_centers else centers)
        return [*closest(raw) + 1, *scale(point)[0], *closest(table) + 1, table.min()]

    def min_max(X):
        return (X - low) / (high - low)

    scaled = costs(min_max(point), min_max(centers))
    assert closest(scaled) != closest(raw)
    wrong = [boxes(lambda X: (X - low) / high), boxes(lambda X: X / (high - low))]
    wrong.append(boxes(min_max, scale_centers=False))
    return boxes(min_max), wrong, [list(raw.flat), [*map(tuple, min_max(centers))], [*scaled.flat]]


def silhouette(problem):
    x = read(problem)[0].ravel()
    labels = np.repeat([1, 2, 3], [line.count("=") for line in problem.question[:3]])
    far = abs(x - x[3])
    left, own, right = (list(far[labels == k]) for k in (1, 2, 3))
    a, b = sum(own) / (len(own) - 1), min(mean(left), mean(right))
    assert mean(left) != mean(right)
    assert silhouette_samples(x[:, None].astype(float), labels)[3] == pytest.approx(1 - a / b)

    def boxes(a, b):
        return [a, b, (b - a) / max(a, b)]

    wrong = [boxes(mean(own), b), boxes(abs(x[3] - mean(x[labels == 2])), b)]
    wrong += [boxes(a, mean(left + right)), boxes(a, min(left + right))]
    return boxes(a, b), wrong, [list(labels), list(far)]


@pytest.mark.parametrize("kind", exam.KINDS)
def test_answers_tables_and_mistakes_agree_with_a_second_solver(kind):
    for problem in variants(kind):
        right, wrong, tables = globals()[kind](problem)
        right = np.ravel(right)
        assert list(right) == list(problem.answers.values())
        assert tables == [list(row[1:]) for line in problem.working for row in line.table[1:]]
        for ours, theirs in zip(wrong, problem.mistakes.values(), strict=True):
            assert np.ravel(ours).astype(float) == pytest.approx(np.array(theirs, float))
            assert abs(np.ravel(ours) - right).max() > 0.015


@pytest.mark.parametrize("kind", exam.KINDS)
def test_variants_are_small_distinct_and_of_one_shape(kind):
    problems = variants(kind)
    numbers = {tuple(frozenset(map(tuple, part)) for part in read(p)) for p in problems}
    assert len(numbers) == COUNT
    shapes = {re.sub(r"[\d.]+|\b[A-F]\b,? ?", "", " ".join(p.question)) for p in problems}
    assert len(shapes) == len({len(p.working) for p in problems}) == 1
    answers = [tuple(p.answers.values()) for p in problems]
    assert all(len(set(answers[i : i + 11])) == 11 for i in range(COUNT - 10))
    unit = Fraction(1, 100) if kind in ("scaling", "silhouette") else 1
    assert all(0 <= value <= 60 and value % unit == 0 for each in answers for value in each)
    assert max(part.max() for p in problems for part in read(p) if part.size) <= 40


@pytest.mark.parametrize(
    ("kind", "metric", "rounds"),
    [("step", "euclidean", 1), ("manhattan", "manhattan", 1), ("converge", "euclidean", 9)],
)
@pytest.mark.filterwarnings("ignore::kmeans_lab.kmeans.ConvergenceWarning")
def test_the_courses_own_k_means_gives_the_same_centers(kind, metric, rounds):
    for problem in variants(kind):
        X, starts = (part.astype(float) for part in read(problem))
        centers = KMeans(2, init=starts, metric=metric, max_iter=rounds).fit(X).cluster_centers_
        assert list(centers.flat) == pytest.approx([*problem.answers.values()][-centers.size :])
        assert centers == pytest.approx(np.array(problem.solved.centers, float))


def test_more_versions_leave_the_first_ones_as_they_were():
    assert quiz.variants("scaling", 5, "a test") == variants("scaling")[:5]
    assert quiz.variants("scaling", 5, "another") != variants("scaling")[:5]
