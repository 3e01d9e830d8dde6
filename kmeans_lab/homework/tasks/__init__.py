"""The cases for every task, by the name of its function. They hold answers, but no solutions."""

from kmeans_lab.homework.tasks import algorithm, distances, investigation, scaling, variations

TASKS = algorithm.TASKS | variations.TASKS | distances.TASKS | scaling.TASKS | investigation.TASKS

MAY_USE_LIBRARY = {"cluster_profiles"}
