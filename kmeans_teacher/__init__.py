"""What a lecturer runs: the kmeans-lab command, the course's site, homework and exams."""
