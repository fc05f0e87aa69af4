"""Checks that the library's modules import in the order of CONTRIBUTING.md, and in no circle."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "crates/ignatius/src"
# Each may import only from itself and those before it.
ORDER = (
    "simd model weights search trace rulebook settings grid layers edits mask sight route field "
    "jumps query text live blocks interop prepared maze"
).split()

Module = tuple[str, ...]


def code_of(file: Path) -> str:
    """A file without its comments and its unit tests."""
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
        else:
            path += (token,)


def absolute(path: Module, module: Module) -> Module:
    while path[0] == "super":
        path, module = path[1:] or ("self",), module[:-1]
    return path[1:] if path[0] == "crate" else module + path


def main() -> int:
    modules = {
        tuple(
            p for p in file.relative_to(SOURCE).with_suffix("").parts if p not in ("mod", "lib")
        ): code_of(file)
        for file in SOURCE.rglob("*.rs")
        if "tests" not in file.relative_to(SOURCE).with_suffix("").parts
    }
    exported: dict[Module, Module] = {}
    used: dict[Module, list[Module]] = {}
    for module, code in modules.items():
        used[module] = []
        for is_export, tree in re.findall(r"(pub(?:\([^)]*\))? )?\buse ([^;]+);", code):
            for path in (absolute(path, module) for path in paths_in(tree)):
                if is_export and path[:-1] != module:
                    exported[module + path[-1:]] = path
                else:
                    used[module].append(path)
        for inline in re.findall(r"\b(?:crate|super)(?:::\w+)+", re.sub(r"\buse [^;]+;", "", code)):
            used[module].append(absolute(tuple(inline.split("::")), module))

    def home(path: Module) -> Module:
        """The module that defines what a path names, past any re-exports."""
        depth = max(n for n in range(len(path) + 1) if path[:n] in modules)
        return home(exported[path[: depth + 1]]) if path[: depth + 1] in exported else path[:depth]

    imports = {
        module: {home(path) for path in paths} - {module, ()} for module, paths in used.items()
    }
    faults = [f"{top} is not in the order" for top in {m[0] for m in modules if m} - set(ORDER)]
    faults = faults or [
        f"{'::'.join(module)} imports {'::'.join(other)}, which comes later"
        for module, others in imports.items()
        for other in others
        if module and ORDER.index(other[0]) > ORDER.index(module[0])
    ]
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        faults.append("an import circle: " + " <- ".join("::".join(m) for m in error.args[1]))
    print("\n".join(faults), file=sys.stderr, end="\n" * bool(faults))
    return len(faults)


if __name__ == "__main__":
    sys.exit(main())
