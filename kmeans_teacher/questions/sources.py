"""Read the code of a lecturer's functions: what students get of it, and what they must not."""

import ast
import inspect
import re
import symtable
from collections.abc import Callable, Iterable
from itertools import product
from types import ModuleType
from typing import Any

import numpy as np

from kmeans_lab.homework.stored import to_json
from kmeans_lab.tracing import is_own_code

Function = Callable[..., Any]
TELLING_LENGTH = 30  # Shorter code, such as `return labels`, is the same in anyone's.


def text_of(function: Function) -> str:
    """Return a `def` without its decorators, or a lambda in parentheses."""
    code, text = function.__code__, "".join(inspect.findsource(function)[0])
    end = max((p[1], p[3]) for p in code.co_positions() if p[1] and p[3] is not None)
    *_, innermost = (
        node
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and (node.lineno, node.col_offset) < end <= (node.end_lineno, node.end_col_offset)
    )
    own = str(ast.get_source_segment(text, innermost))
    return f"({own})" if isinstance(innermost, ast.Lambda) else own


def reached(roots: Iterable[Any], given: Iterable[Function] = ()) -> list[Function]:
    """Return the lecturer's own functions among these, and those that they use, but for `given`."""
    found, values = list[Function](), [*roots]
    for value in values:  # It grows meanwhile.
        function = inspect.unwrap(getattr(value, "func", value)) if callable(value) else None
        if function is None or function in [*found, *given]:
            continue
        if isinstance(function, type):
            values += filter(_is_own, vars(function).values())
        elif _is_own(function):
            found.append(function)
            values += _used_by(function).values()
    return found


def _is_own(value: Any) -> bool:
    file = inspect.getfile(inspect.unwrap(value)) if inspect.isfunction(value) else "<string>"
    return file != "<string>" and is_own_code(value.__module__, file)  # Not what a dataclass wrote.


def _used_by(function: Function) -> dict[str, Any]:
    outer = function.__globals__ | dict(inspect.getclosurevars(function).nonlocals)
    table = [symtable.symtable(text_of(function), "", "exec")]
    for scope in table:  # It grows meanwhile.
        table += scope.get_children()
    used = [
        s for scope in table for s in scope.get_symbols() if s.is_global() and s.is_referenced()
    ]
    return {s.get_name(): outer[s.get_name()] for s in used if s.get_name() in outer}


def judge_source(judge: Function) -> str:
    """Return code that defines `judge`, with the imports, constants and helpers that it needs."""
    used = {name: v for f in reached([judge])[::-1] for name, v in _used_by(f).items()}
    return "\n".join(_definition(*pair) for pair in [*used.items(), ("judge", judge)])


def _definition(name: str, value: Any) -> str:
    if isinstance(value, ModuleType):
        return f"import {value.__name__} as {name}"
    if _is_own(value) and (text := text_of(value)).startswith("def"):
        return text if name == value.__name__ else f"{text}\n{name} = {value.__name__}"
    if _is_own(value):
        return f"{name} = {text_of(value)}"
    if callable(value) and value.__module__ != "__main__":
        return f"from {value.__module__} import {value.__name__} as {name}"
    return f"from kmeans_lab.homework.stored import parse\n{name} = parse({to_json(value)!r})"


def secrets_of(private: list[Function], judge: str) -> list[str]:
    """Return each function's text and body, unless the judge holds it or an expression from it."""
    texts, readable = [*map(text_of, private)], ast.unparse(ast.parse(judge))
    for node in ast.walk(ast.parse("\n".join(texts))):
        code = ast.unparse(node)
        is_telling = isinstance(node, ast.Call | ast.BinOp) and len(code) >= TELLING_LENGTH
        if (is_telling or isinstance(node, ast.FunctionDef)) and code in readable:
            raise ValueError(
                "Students can read the judge, so it must compare `got` with `expected`, and work "
                f"no answer out. It holds `{code.splitlines()[0]}`, from the solution or a mistake."
            )
    bare = [re.sub(r'(?s)""".*?"""', "", text, count=1) for text in texts]
    return [*texts, *bare, *(re.sub(r"(?s)\A\(lambda.*?:|\Adef.*?:\n|\)\Z", "", t) for t in bare)]


def stub_of(solution: Function) -> str:
    """Return the signature and the docstring, with no name in them that only the master defines."""
    tree: Any = ast.parse(text_of(solution)).body[0]
    private = _used_by(solution).keys() - {"np"}
    hidden = {n for n in ast.walk(tree) if private & {getattr(m, "id", 0) for m in ast.walk(n)}}
    for defaults in tree.args.defaults, tree.args.kw_defaults:
        for n in (n for n, node in enumerate(defaults) if node in hidden):
            defaults[n] = ast.Name(repr(eval(ast.unparse(defaults[n]), solution.__globals__)))
    for node, kind in product(ast.walk(tree), ["annotation", "returns"]):
        if getattr(node, kind, None) in hidden:
            setattr(node, kind, None)
    docstring = tree.body[:1] if ast.get_docstring(tree) else []
    tree.body = [*docstring, ast.Expr(ast.Constant(...))]
    try:
        exec(stub := ast.unparse(tree), {"np": np})
    except (NameError, SyntaxError):
        raise ValueError("Students get its defaults, so write them as plain values.") from None
    return stub
