"""One clustering of a table. The widget runs the very lines that it offers to copy."""

import warnings
from dataclasses import dataclass
from pprint import pformat
from typing import Any

import numpy as np
import pandas as pd

from ...datasets import FOLDER
from ...datasets.tables.decisions import listed
from ...kmeans import ConvergenceWarning, KMeans
from ...metrics import METRICS
from ...scalers import SCALERS
from ..live import Notice
from .reading import Reading

MISSING = "(missing)"
CELLS_TO_FIT = 150_000  # Over all starts. A large table gets fewer than ten, to stay quick.
MOST_CELLS = 10_000_000  # After one-hot encoding.


@dataclass(frozen=True)
class Plan:
    """All that decides a clustering. Each setting has a control of the same name."""

    reading: Reading
    ticked: tuple[str, ...]
    k: int
    seed: int
    metric: str
    scaler: str
    keep_missing: bool

    @property
    def categories(self) -> bool:
        return METRICS[self.metric].categorical

    @property
    def numbers(self) -> list[str]:
        return [n for n in self.ticked if self.reading.columns[n].numeric and not self.categories]


class Clustering:
    """A `model` of `X`, which is made from some `rows` of the `table`, and the `code` for it."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.code = plan, _opening(plan)
        self.left_out = ""  # Which rows, and why.
        self.table, name = plan.reading.table.reset_index(drop=True), "cluster"
        while name in self.table:
            name = f"new {name}"
        self._names: dict[str, Any] = {"table": self.table, "np": np, "pd": pd, "KMeans": KMeans}
        self._names |= {scaler.__name__: scaler for scaler in SCALERS.values()}
        self.features = self._make_features(plan, plan.numbers)
        self.X, self.rows = self._names["X"], self._names["rows"].index.to_numpy()
        how = f"n_init={np.clip(CELLS_TO_FIT // self.X.size, 1, 10)}, random_state={plan.seed}"
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self._run(f"model = KMeans(n_clusters={plan.k}, metric={plan.metric!r}, {how}).fit(X)")
        self._run(f"table[{name!r}] = pd.Series(model.labels_, rows.index, dtype='Int64')")
        self.model, self.new_column = self._names["model"], name

    def _run(self, line: str, cause: str = "") -> None:
        """Run a line, in which the file's text is only ever a `repr`. It may leave out rows."""
        before = self._names.get("rows", self.table).index
        exec(line, self._names)
        self.code += f"\n{line}"
        if cause and len(after := self._names["rows"].index) < len(before):
            lost = self.plan.reading.table.index[before.difference(after)]
            self.left_out += f" Left out for {cause}: {listed(lost, 'row')}."
        if cause and len(after) < self.plan.k:
            raise Notice(
                f"K is {self.plan.k}, but only {len(after)} rows are usable.{self.left_out}"
            )

    def _make_features(self, plan: Plan, numbers: list[str]) -> list[str]:
        """Make `X`: the numbers, scaled, beside 0s and 1s for each value of each text."""
        features, texts = [*plan.ticked], [name for name in plan.ticked if name not in numbers]
        self._run(f"columns = {pformat(features, compact=True)}")
        rows = "table[columns].astype('string')" if plan.categories else "table[columns]"
        if plan.keep_missing and texts:
            rows += f".fillna({dict.fromkeys(texts, MISSING) if numbers else MISSING!r})"
        self._run(f"rows = {rows}.dropna()", "a missing value")
        if any(np.isinf(plan.reading.columns[name].values).any() for name in numbers):
            self._run("rows = rows[~rows.isin([np.inf, -np.inf]).any(axis=1)]", "an infinite value")
        part = "rows.select_dtypes('number')" if texts and not plan.categories else "rows"
        if plan.scaler in SCALERS and numbers:
            self._run(f"X = {SCALERS[plan.scaler].__name__}().fit_transform({part})")
        else:
            self._run(f"X = {part}.to_numpy()")
        if part != "rows":
            if len(self.table) * self.table[texts].nunique().sum() > MOST_CELLS:
                raise Notice(f"One-hot, that is over {MOST_CELLS:,} cells. Check fewer columns.")
            self._run("one_hot = pd.get_dummies(rows.select_dtypes(exclude='number'), dtype=float)")
            self._run("X = np.hstack([X, one_hot])")
            features = [*numbers, *self._names["one_hot"]]
        if METRICS[plan.metric].directional:
            self._run("rows, X = rows[X.any(axis=1)], X[X.any(axis=1)]", "only zeros")
        return features


def _opening(plan: Plan) -> str:
    """Return the lines that lead up to `table`."""
    path, made = plan.reading.path, plan.reading.decisions.made
    file = f"datasets.FOLDER / {path.name!r}" if path.parent == FOLDER else repr(path.as_posix())
    scaler = f" {SCALERS[plan.scaler].__name__}," if plan.scaler in SCALERS else ""
    options = "".join(f"    {name}={value!r},\n" for name, value in made.items())
    imports = f"import numpy as np\nimport pandas as pd\nfrom kmeans_lab import KMeans,{scaler}"
    return f"{imports} datasets\n\ntable = datasets.read_table(\n    {file},\n{options})"
