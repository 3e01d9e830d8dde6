"""python -m kmeans_lab is the kmeans-lab command, for when that is not on the PATH."""

from kmeans_lab.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
