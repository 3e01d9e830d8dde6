"""A table and its clustering in words and numbers. All text from the file is escaped."""

import math
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
import pandas as pd

from ...datasets.tables.decisions import listed
from ...datasets.tables.notation import spelled
from ...metrics import METRICS, median
from ...plots.style import Theme, marker, shorten
from .clustering import MISSING, Clustering, Plan
from .reading import Column

MOST_COLUMNS = 200
GLYPHS = dict(zip("os^DvP<*>", "●■▲◆▼✚◀★▶", strict=True))
FEW = (
    "Very few rows have a cluster to themselves: {} of the file. They may be totals, codes "
    "for a missing value, typing errors or true outliers. Such rows use up a cluster and distort "
    "the scaling, which can hide the groups in the rest."
)


def profile(result: Clustering, colors: Sequence[int], theme: Theme) -> str:
    """Return a table that describes each cluster, and then all rows, in the file's own units."""
    plan, labels, columns = result.plan, result.model.labels_, result.plan.reading.columns
    body = _row("rows", (f"{n:,}" for n in [*np.bincount(labels, minlength=plan.k), len(labels)]))
    statistic = "median" if METRICS[plan.metric].best_center is median else "mean"
    rows = result.table[plan.numbers[:MOST_COLUMNS]].take(result.rows)
    typical = rows.groupby(labels).agg(statistic).reindex(range(plan.k))
    for name, overall, spread in zip(rows, rows.agg(statistic), rows.std(), strict=True):
        decimals = max(0, 2 - math.floor(math.log10(spread))) if 1e-6 < spread < 1e12 else -1
        style = ".0f" if columns[name].role else f"z,.{decimals}f" if decimals >= 0 else ".6g"
        body += _row(f"{name} ({statistic})", (format(v, style) for v in [*typical[name], overall]))
    unused = [n for n, c in columns.items() if c.discrete and 1 < len(c.values) <= len(labels) / 2]
    texts = [name for name in plan.ticked[:MOST_COLUMNS] if name not in rows]
    for name in texts + [name for name in unused if name not in plan.ticked][:5]:
        what = "most common" if name in texts else "most common; not used"
        body += _row(f"{name} ({what})", _commonest(columns[name], result))
    glyph = '<span aria-hidden="true" style="color: {}">{}</span> Cluster {}'
    heads = [glyph.format(theme.color(c), GLYPHS[marker(c)], j) for j, c in enumerate(colors)]
    return _table([*heads, "All"], body)


def _commonest(column: Column, result: Clustering) -> list[str]:
    """Return the most common value and its share, in each cluster and then in all."""
    names = [escape(shorten(spelled(value), 20)) for value in [MISSING, *column.values]]
    pairs = result.model.labels_ * len(names) + column.codes[result.rows] + 1
    counts = np.bincount(pairs, minlength=result.plan.k * len(names)).reshape(-1, len(names))
    counts = np.vstack([counts, counts.sum(axis=0)])
    return [f"{names[n.argmax()]} ({n.max() / n.sum():.0%})" if n.any() else "" for n in counts]


def few_rows(result: Clustering) -> list[int]:
    """Return the file's numbers for the rows that, being few, have a cluster to themselves."""
    labels, even = result.model.labels_, len(result.rows) / result.plan.k
    is_few = np.bincount(labels) <= min(np.clip(len(labels) / 20, 3, 50), max(even / 3, even >= 2))
    return result.plan.reading.table.index[result.rows[is_few[labels]]].tolist()


def warnings(result: Clustering, few: list[int]) -> str:
    """Return a warning if the rows left out are largely one group, and one that shows the `few`."""
    reading, lost, html = result.plan.reading, result.table[result.new_column].isna().to_numpy(), ""
    for column in (c for c in reading.columns.values() if c.discrete and lost.any() and not html):
        sizes, losses = (np.bincount(column.codes + 1, weights)[1:] for weights in (None, lost))
        is_large = (losses >= 3) & (2 * losses > np.minimum(sizes, lost.sum()))
        is_hit = is_large & (losses / sizes > max(0.1, 1.5 * lost.mean()))
        if is_hit[i := (losses * is_hit).argmax()]:
            html = warning(
                f"The rows left out are not typical. They include {losses[i]:,.0f} of the "
                f"{sizes[i]:,} where {column.name} is {spelled(column.values[i])}. To keep them, "
                "uncheck the columns in which they have gaps."
            )
    shown = warning(FEW.format(listed(few, "row"))) + _rows(reading.table.loc[few]) if few else ""
    return html + shown


def warning(words: str) -> str:
    return words and f'<p class="kl-warning" role="status">{escape(words)}</p>'


def preview(plan: Plan) -> str:
    """Return the first rows, under a summary of each column and the reason that it is in or out."""
    reasons = plan.reading.objections(plan.categories)
    shown = list(plan.reading.columns.values())[:MOST_COLUMNS]
    summary = _row("used", (_verdict(c, escape(reasons[c.name]), plan) for c in shown))
    summary += _row("kind", ("numbers" if column.numeric else "text" for column in shown))
    summary += _row("values", map(_histogram, shown))
    summary += _row("gaps", (f"{np.count_nonzero(column.gaps):,}" for column in shown))
    return f'<p class="kl-heading">The table as read</p>{_rows(plan.reading.table[:5], summary)}'


def _verdict(column: Column, reason: str, plan: Plan) -> str:
    if column.name not in plan.ticked:
        return f"Out: {reason or 'is not checked'}"
    doubt = reason or (column.doubt and f"may be {column.doubt}")
    how = doubt and f", though it {doubt}" if column.numeric or plan.categories else ", one-hot"
    return f"<strong>In</strong>{how}"


def _histogram(column: Column) -> str:
    """Return bars for the ranges of a column's numbers, or for its most common texts."""
    counts = np.bincount(column.codes + 1)[1:]
    if column.numeric and (finite := np.isfinite(column.values)).any():
        low, high = (values := column.values[finite]).min(), values.max()
        places = (values / 2 - low / 2) / (high / 2 - low / 2 or 1) * 15.999
        counts, words = np.bincount(places.astype(int), counts[finite]), f"{low:.8g} to {high:.8g}"
    else:
        counts, words = np.sort(counts)[::-1][:16], f"{len(counts):,} different"
    heights = np.ceil(24 * counts / counts.max(initial=1)).astype(int)
    bars = "".join(f"M{5 * i} 24v-{height}h4v{height}z" for i, height in enumerate(heights))
    return f'<svg aria-hidden="true" width="80" height="24"><path d="{bars}"/></svg>{words}'


def _rows(rows: pd.DataFrame, body: str = "") -> str:
    for n, *cells in rows.iloc[:, :MOST_COLUMNS].itertuples(name=None):
        texts = ("" if pd.isna(cell) else escape(shorten(spelled(cell), 24)) for cell in cells)
        body += _row(f"row {n}", texts, "kl-cells")
    table = _table((escape(shorten(name, 120)) for name in rows.columns[:MOST_COLUMNS]), body)
    return f'<div class="kl-preview" tabindex="0" role="group" aria-label="Rows">{table}</div>'


def _table(heads: Iterable[str], body: str) -> str:
    head = "".join(f'<th scope="col">{head}</th>' for head in heads)
    return f"<table><tr><td></td>{head}</tr>{body}</table>"


def _row(label: str, cells: Iterable[str], style: str = "") -> str:
    data = "".join(f"<td>{cell}</td>" for cell in cells)
    return f'<tr class="{style}"><th scope="row">{escape(label)}</th>{data}</tr>'
