"""What a lecturer runs: the kmeans-lab command, the course's site, homework and exams."""

from kmeans_teacher.questions.writing import question, written

__all__ = ["question", "written"]
