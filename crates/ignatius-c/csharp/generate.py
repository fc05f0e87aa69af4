"""Prints Ignatius.cs, the C# binding, from the header that is on standard input.

Each handle becomes a class, and each function a method of the handle that its name starts with.
By the header's conventions, a pointer is an array if a length follows it, and otherwise a result.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TYPES = {
    "bool": "bool",
    "char": "string",
    "double": "double",
    "float": "float",
    "int32_t": "int",
    "size_t": "UIntPtr",
    "uint8_t": "byte",
    "uint16_t": "ushort",
    "uint32_t": "uint",
    "uint64_t": "ulong",
}
COMMENT = r"((?: *//.*\n)*)"
DECLARATION = r"(const )?(\w+) (\**)(\w+)"
IMPORT = "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"
# C's bool is one byte, and C# would pass four.
ONE_BYTE = "[MarshalAs(UnmanagedType.U1)] "


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def camel(name: str) -> str:
    return "result" if name == "out" else name[0] + pascal(name)[1:]


def type_of(c_type: str) -> str:
    return c_type.removeprefix("Ignatius") if c_type.startswith("Ignatius") else TYPES[c_type]


def documented(comment: str, *lines: str) -> list[str]:
    text = [line.strip().removeprefix("//") for line in comment.splitlines()]
    summary = ["/// <summary>", *(f"///{line}" for line in text), "/// </summary>"]
    return [*(summary if text else []), *lines]


def block(members: list[list[str]]) -> list[str]:
    """The members in braces, with an empty line between each two."""
    lines = [line for member in members for line in ["", *member]][1:]
    return ["{", *(f"    {line}".rstrip() for line in lines), "}"]


@dataclass
class Parameter:
    imported: str
    """As the imported function declares it."""
    argument: str
    """What the method passes for it."""
    declared: str | None = None
    """As the method declares it, unless the method works it out."""
    result: tuple[str, str] | None = None
    """The method's type and what it returns, if it returns this."""


def parameters(text: str, handles: list[str]) -> Iterator[Parameter]:
    found = re.findall(DECLARATION, text)
    array = None
    for position, (is_const, c_type, stars, c_name) in enumerate(found):
        kind, name = type_of(c_type), camel(c_name)
        plain, marshal = f"{kind} {name}", ONE_BYTE if kind == "bool" else ""
        if array:
            yield Parameter(plain, f"Native.Length({array})")
            array = None
        elif not stars:
            yield Parameter(marshal + plain, name, plain)
        elif kind == "string":
            yield Parameter(f"[MarshalAs(UnmanagedType.LPUTF8Str)] {plain}", name, plain)
        elif kind in handles and stars == "*":
            default = " = null" if c_name in ("options", "rules") else ""
            yield Parameter(plain, f"{name} ?? Ignatius.{kind}.Null", plain + default)
        elif position == len(found) - 1:
            result = ("int", f"checked((int){name})") if kind == "UIntPtr" else (kind, name)
            yield Parameter(f"{marshal}out {plain}", f"out {plain}", result=result)
        else:
            assert found[position + 1][1:3] == ("size_t", ""), f"no length follows {c_name}"
            array, plain = name, f"{kind}[] {name}"
            yield Parameter(f"[{'In' if is_const else 'Out'}] {plain}", name, plain)


def method(function: str, name: str, given: list[Parameter], is_static: bool) -> list[str]:
    others = given if is_static else given[1:]
    # Optional parameters must come last.
    declared = sorted((p.declared for p in others if p.declared), key=lambda text: "=" in text)
    arguments = ([] if is_static else ["this"]) + [p.argument for p in others]
    body = [f"Native.Check(Native.{function}({', '.join(arguments)}));"]
    kind = "void"
    if given[-1].result:
        kind, value = given[-1].result
        body.append(f"return {value};")
    static = "static " if is_static else ""
    return [f"public {static}{kind} {name}({', '.join(declared)})", *block([body])]


def structs(header: str) -> Iterator[list[str]]:
    for comment, body, c_name in re.findall(COMMENT + r"typedef struct {([^}]*)} (\w+);", header):
        name, members, arguments, assignments = type_of(c_name), [], [], []
        for about, c_type, field in re.findall(COMMENT + r" +(\w+) (\w+);", body):
            kind = type_of(c_type)
            marshal = ONE_BYTE if kind == "bool" else ""
            members.append(documented(about, f"{marshal}public {kind} {pascal(field)};"))
            default = {"plane": " = 0", "planes": " = 1", "start": " = 0"}.get(field, "")
            arguments.append(f"{kind} {camel(field)}{default}")
            assignments.append(f"{pascal(field)} = {camel(field)};")
        members.append([f"public {name}({', '.join(arguments)})", *block([assignments])])
        layout = "[StructLayout(LayoutKind.Sequential)]"
        yield documented(comment, layout, f"public struct {name}", *block(members))


def status(header: str) -> list[str]:
    found = re.findall(COMMENT + r" +IGNATIUS_STATUS_(\w+) = (\d+),", header)
    variants = [documented(about, f"{pascal(name)} = {code},") for about, name, code in found]
    return documented("// How a call ended.", "public enum Status", *block(variants))


def classes(header: str) -> Iterator[list[str]]:
    comments = {
        type_of(name): comment
        for comment, name in re.findall(COMMENT + r"typedef struct \w+ (\w+);", header)
    }
    members: dict[str, list[list[str]]] = {name: [] for name in comments}
    imports = []
    functions = COMMENT + r"(IgnatiusStatus|void) (ignatius_\w+)\(([^)]*)\);"
    for comment, returned, function, text in re.findall(functions, header):
        whole = pascal(function.removeprefix("ignatius_"))
        owner = max(filter(whole.startswith, comments), key=len)
        if returned == "void":
            imports.append([IMPORT, f"public static extern void {function}(IntPtr handle);"])
            release = block([[f"Native.{function}(handle);", "return true;"]])
            members[owner].append(["protected override bool ReleaseHandle()", *release])
            continue
        given = list(parameters(text, list(comments)))
        imported = ", ".join(parameter.imported for parameter in given)
        imports.append([IMPORT, f"public static extern Status {function}({imported});"])
        name = whole.removeprefix(owner)
        lines = method(function, name, given, is_static=name.startswith("New"))
        members[owner].append(documented(comment, *lines))
    for name, comment in comments.items():
        null = [f"internal static readonly {name} Null = new {name}();"]
        body = block([null, [f"private {name}() {{ }}"], *members[name]])
        yield documented(comment, f"public sealed class {name} : Handle", *body)
    yield ["public static partial class Native", *block(imports)]


if __name__ == "__main__":
    header = sys.stdin.read()
    template = Path(__file__).with_name("Ignatius.cs.in").read_text()
    generated = block([status(header), *structs(header), *classes(header)])[1:-1]
    print(template.replace("    @generated@", "\n".join(generated)), end="")
