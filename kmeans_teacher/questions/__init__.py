"""Make cases, a stub and tests from a solution. See docs/homework.md."""
