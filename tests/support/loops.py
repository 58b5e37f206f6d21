"""Finds every compiled loop in the source."""

import ast
from functools import cache
from importlib import import_module
from pathlib import Path

import svmstudio
from svmstudio.base.compiling import Loop

ROOT = Path(svmstudio.__file__).parent


def _module(path):
    return import_module(".".join(path.relative_to(ROOT.parent).with_suffix("").parts))


@cache
def all_loops():
    paths = [p for p in ROOT.rglob("*.py") if "\n@compiled" in p.read_text("utf-8")]
    return {each for p in paths for each in vars(_module(p)).values() if isinstance(each, Loop)}


def loops_called_from_python():
    """The loops that ordinary code names. The others are compiled into their callers."""
    named = set()
    for path in ROOT.rglob("*.py"):
        if path.stem not in ("__main__", "warm_up"):
            known, tree = vars(_module(path)), ast.parse(path.read_text("utf-8"))
            plain = [
                n for n in tree.body if not isinstance(known.get(getattr(n, "name", "")), Loop)
            ]
            for node in (node for part in plain for node in ast.walk(part)):
                if isinstance(node, ast.Name):
                    named.add(id(known.get(node.id)))
                elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                    owner = getattr(known.get(node.value.id), "__dict__", {})
                    named.add(id(owner.get(node.attr)))
    return {loop for loop in all_loops() if id(loop) in named}


def signatures():
    return {(loop.function.__name__, s) for loop in all_loops() for s in loop.dispatcher.signatures}
