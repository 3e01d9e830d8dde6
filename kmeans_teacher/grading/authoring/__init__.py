"""Write an assignment: read its master, and release it to students and to Gradescope."""
