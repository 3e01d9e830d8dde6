"""`kmeans-lab homework quiz`: an exam with different numbers for each student."""
