"""Alter a solution in every small way, and see which of the altered versions still pass."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

COMPARISONS = [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE]
# An operator or a name, and what is written in its place.
SLIPS = """Add>Sub Add>Mult Sub>Add Sub>Mult Mult>Add Mult>Div Div>Mult Div>FloorDiv Div>Sub And>Or
Or>And Pow>Mult argmin>argmax argmin>min argmax>argmin argmax>max min>max min>mean max>min max>sum
sum>mean sum>max mean>sum mean>max median>mean std>var var>std array_equal>allclose float>int
transform>inverse_transform inverse_transform>transform any>all all>any"""


def mutants(source: str) -> dict[str, str]:
    """Return {a description: the altered source}, with no two alike."""
    found, before = {}, ast.unparse(tree := ast.parse(source)).splitlines()
    for text in map(ast.unparse, _altered(tree)):
        if (after := text.splitlines()) != before:
            added = [line.strip() for line in after if line not in before]
            removed = [line.strip() for line in before if line not in after]
            found[f"{removed[0] if removed else ''} -> {'; '.join(added)}"] = text
    return found


def _altered(node: Any) -> Iterator[Any]:
    """Yield copies of the node with one change, in itself or anywhere below it."""
    yield from _changes(node)
    for name, part in ast.iter_fields(node):
        if isinstance(part, ast.AST) and name not in ("annotation", "returns"):
            yield from (_but(node, **{name: new}) for new in _altered(part))
        for n, item in enumerate(part if isinstance(part, list) else []):
            for new in _altered(item) if isinstance(item, ast.AST) else []:
                yield _but(node, **{name: [*part[:n], new, *part[n + 1 :]]})


def _but(node: Any, **fields: Any) -> Any:
    vars(new := copy.copy(node)).update(fields)
    return new


def _slips(name: str) -> list[str]:
    return [pair.partition(">")[2] for pair in SLIPS.split() if pair.startswith(f"{name}>")]


def _changes(node: Any) -> Iterator[Any]:
    """Yield what could stand in this node's place."""
    match node:
        case ast.operator() | ast.boolop():
            yield from (getattr(ast, new)() for new in _slips(type(node).__name__))
        case ast.BinOp(left, _, right):
            yield from (left, right, _but(node, left=right, right=left))
        case ast.AugAssign(target, _, value):
            yield from (ast.Pass(), ast.Assign([target], value, lineno=0))
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.cmpop() if type(node) in COMPARISONS:
            yield from (new() for new in COMPARISONS)
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + step) for step in (-1, 1))
        case ast.Name(name, ast.Load()):
            yield from (ast.Name(new) for new in _slips(name) if new != "mean")
        case ast.Attribute(_, name):
            yield from (_but(node, attr=new) for new in _slips(name))
        case ast.Subscript(value, _, ast.Load()):
            yield value
        case ast.Call(function, arguments, keywords):
            yield from arguments
            if isinstance(function, ast.Attribute) and "np" not in ast.unparse(function).split("."):
                yield function.value
            if len(arguments) > 1:
                yield _but(node, args=[*arguments[:-2], arguments[-1], arguments[-2]])
            for keyword in keywords:
                yield _but(node, keywords=[other for other in keywords if other is not keyword])
        case ast.If(_, body):
            yield from (*body, ast.Pass(), _but(node, test=ast.UnaryOp(ast.Not(), node.test)))
        case ast.For(_, over, body):
            yield _but(node, body=[*body, ast.Break()])
            for cut in "[1:]", "[:-1]":
                yield _but(node, iter=ast.parse(f"list({ast.unparse(over)}){cut}", "", "eval").body)
        case ast.While(_, body):
            last = [n for n in ast.walk(node) if isinstance(n, ast.Return)][:1]
            for passes in 1, 2, 10, 50:
                yield _but(
                    ast.parse(f"for _ in range({passes}): 0").body[0], body=body, orelse=last
                )
        case ast.Return(ast.Tuple(parts)):
            yield ast.Return(ast.Tuple(parts[::-1]))
        case ast.Assign() | ast.Return():
            yield ast.Pass()
