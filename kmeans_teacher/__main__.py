"""python -m kmeans_teacher is the kmeans-lab command, for when that is not on the PATH."""

from kmeans_teacher.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
