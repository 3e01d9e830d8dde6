"""Follow which of a notebook's variables hold something that kmeans_lab's algorithm worked out."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from kmeans_lab.homework.watch import borrowing, tracing

SIMPLE = (ast.Assign, ast.AnnAssign, ast.AugAssign)


@contextmanager
def following(
    statement: ast.stmt, names: dict[str, Any], borrowed: dict[str, tuple[str, bool]]
) -> Iterator[None]:
    """Run a statement in the block, and bring `borrowed` up to date.

    It has, by name, what was called and whether that is sure. A loop or a magic may set one
    variable from the library and another without it, so there it is not.
    """
    uses = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    sources = [borrowed[n.id] for n in uses if isinstance(n.ctx, ast.Load) and n.id in borrowed]
    before = dict(names)

    def on_call(frame: FrameType, event: str, argument: Any) -> None:
        if called := borrowing(frame):
            sources.append((called, True))

    with tracing(on_call):
        yield
    changed = {name for name, value in names.items() if before.get(name) is not value}
    if isinstance(statement, SIMPLE):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        changed |= {name for target in targets for name in _roots(target)}
    for name in changed:
        if sources and not isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef):
            called, is_sure = max(sources, key=lambda source: source[1])
            borrowed[name] = called, is_sure and isinstance(statement, SIMPLE)
        elif not isinstance(statement, ast.AugAssign):
            borrowed.pop(name, None)


def _roots(target: ast.expr) -> Iterator[str]:
    """Yield the variables that an assignment writes: `a` and `b` for `a[i], b.c = ...`."""
    match target:
        case ast.Name(name):
            yield name
        case ast.Subscript(inner) | ast.Attribute(inner) | ast.Starred(inner):
            yield from _roots(inner)
        case ast.Tuple(parts) | ast.List(parts):
            yield from (name for part in parts for name in _roots(part))
