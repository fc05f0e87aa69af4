"""Checks that no files import each other in a circle, and the order of CONTRIBUTING.md's layers."""

import ast
import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Each layer of these crates may import only from itself and those before it.
ORDERS = {
    "ignatius": (
        "simd model weights search trace rulebook settings grid layers edits view clearance snap "
        "mask taut sight route line field jumps query text live blocks interop prepared maze"
    ),
    "ignatius-formats": (
        "error note source sqlite in_order text slope_table crs raster map grids places write"
    ),
}
# The folders that Python's absolute imports start from.
PYTHON = ["crates/ignatius-py/python", "bench", ".ci", ".ci/guard"]
JAVASCRIPT_MODULES = ["crates/ignatius-wasm/js", "bench/node"]
# These are joined into one page, and use each other's top-level names without an import.
SHARED = "crates/ignatius-draw/src/page/shared/*.js"
PAGES = [(SHARED, "crates/ignatius-draw/src/page/*.js"), (SHARED, "web/src/*.js")]

USE = re.compile(r"(?m)^ *(pub(?:\([^)]*\))? )?use ([^;]+);")

Module = tuple[str, ...]
Imports = dict[Path, set[Path]]


def code_of(file: Path) -> str:
    """A Rust file without its comments and its unit tests."""
    return re.sub(r"//.*", "", file.read_text()).split("#[cfg(test)]\nmod tests {")[0]


def paths_in(tree: str) -> Iterator[Module]:
    """The paths of a `use` tree such as `a::{b, c::{d, e}}`."""
    prefixes: list[Module] = [()]
    path: Module = ()
    for token in re.findall(r"\w+|[{},]", re.sub(r" as \w+", "", tree) + ","):
        if token == "{":
            prefixes.append(path)
        elif token in ",}":
            if path != prefixes[-1]:
                yield path
            if token == "}":
                prefixes.pop()
            path = prefixes[-1]
        elif token != "self":
            path += (token,)


def absolute(path: Module, module: Module) -> Module:
    while path[0] == "super":
        path, module = path[1:] or ("self",), module[:-1]
    return path[1:] if path[0] == "crate" else module + path


def rust_imports(source: Path) -> Imports:
    names = {file: file.relative_to(source).with_suffix("").parts for file in source.rglob("*.rs")}
    files = {
        () if name in (("lib",), ("main",)) else tuple(p for p in name if p != "mod"): file
        for file, name in names.items()
        if "tests" not in name
    }
    exported: dict[Module, Module] = {}
    used: dict[Module, list[Module]] = {}
    for module, file in files.items():
        code = code_of(file)
        used[module] = []
        for is_export, tree in USE.findall(code):
            for path in (absolute(path, module) for path in paths_in(tree)):
                if is_export and path[:-1] != module:
                    exported[module + path[-1:]] = path
                else:
                    used[module].append(path)
        # A path written out in the code starts at the root, at a parent, or at a child module.
        body = USE.sub("", code)
        for inline in re.findall(r"(?<![:\w])[a-z_]\w*(?:::\w+)+", body):
            used[module].append(absolute(tuple(inline.split("::")), module))

    def home(path: Module) -> Path:
        """The file that defines what a path names, past any re-exports."""
        depth = max(n for n in range(len(path) + 1) if path[:n] in files)
        origin = exported.get(path[: depth + 1])
        return home(origin) if origin else files[path[:depth]]

    return {files[module]: {home(path) for path in paths} for module, paths in used.items()}


def python_imports(folder: Path) -> Imports:
    def file_of(module: Path) -> Path | None:
        return next(filter(Path.exists, (module.with_suffix(".py"), module / "__init__.py")), None)

    def imported(file: Path) -> Iterator[Path | None]:
        # Two classes may name each other in their annotations.
        code = re.sub(r"(?m)^if TYPE_CHECKING:\n(?: .*\n|\n)*", "", file.read_text())
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import):
                yield from (file_of(folder.joinpath(*n.name.split("."))) for n in node.names)
            elif isinstance(node, ast.ImportFrom):
                start = file.parents[node.level - 1] if node.level else folder
                module = start.joinpath(*(node.module or "").split("."))
                for name in node.names:
                    is_stub = (module / f"{name.name}.pyi").exists()
                    yield None if is_stub else file_of(module / name.name) or file_of(module)

    # The benchmark keeps an environment of other people's packages in its folder.
    files = (file for file in folder.rglob("*.py") if ".venv" not in file.parts)
    return {file: set(filter(None, imported(file))) for file in files}


def module_imports(folder: Path) -> Imports:
    relative = re.compile(r"""\b(?:from|import)[ (]*["'](\.[^"']+)["']""")
    return {
        file: {(file.parent / path).resolve() for path in relative.findall(file.read_text())}
        for file in folder.glob("*.*js")
    }


def page_imports(patterns: tuple[str, ...]) -> Imports:
    """A script counts as importing another if it uses a name that only the other declares."""
    comments_and_strings = r"""(?s)/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    code = {
        file: re.sub(comments_and_strings, "", file.read_text()).replace("...", " ")
        for pattern in patterns
        for file in ROOT.glob(pattern)
    }
    declaration = r"(?m)^(?:async function|function\*?|class|const|let) ([\w$]+)"
    homes = {name: file for file, text in code.items() for name in re.findall(declaration, text)}
    return {
        file: {homes[name] for name in re.findall(r"(?<![.\w$])[\w$]+", text) if name in homes}
        for file, text in code.items()
    }


def circles(imports: Imports) -> Iterator[str]:
    imports = {file: others - {file} for file, others in imports.items()}
    while True:
        try:
            TopologicalSorter(imports).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
            yield "an import circle: " + " -> ".join(map(str, circle))
            imports[circle[0]].remove(circle[1])


def out_of_order(source: Path, imports: Imports, order: list[str]) -> Iterator[str]:
    layers = {file: Path(file.relative_to(source).parts[0]).stem for file in imports}
    del layers[source / "lib.rs"]
    for file, layer in layers.items():
        if layer not in order:
            yield f"{file} is in no layer of the order"
            continue
        later = order[order.index(layer) + 1 :]
        for other in imports[file]:
            if layers.get(other) in later:
                yield f"{file} imports {other}, which comes later"


def faults() -> Iterator[str]:
    for source in ROOT.glob("crates/*/src"):
        imports = rust_imports(source)
        yield from circles(imports)
        if order := ORDERS.get(source.parent.name):
            yield from out_of_order(source, imports, order.split())
    for folder in PYTHON:
        yield from circles(python_imports(ROOT / folder))
    for folder in JAVASCRIPT_MODULES:
        yield from circles(module_imports(ROOT / folder))
    for patterns in PAGES:
        yield from circles(page_imports(patterns))


if __name__ == "__main__":
    sys.exit("\n".join(sorted(set(faults()))).replace(f"{ROOT}/", "") or None)
