"""For lecturers: make assignments from masters, and grade a class. See docs/homework.md."""
