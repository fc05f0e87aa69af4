"""Gives every function of the installed header one bad argument at a time, and good ones otherwise.

IGNATIUS_PREFIX is where the library is installed.
"""

import ctypes as c
import os
import re
from pathlib import Path
from typing import NamedTuple

import pytest

PREFIX = Path(os.environ["IGNATIUS_PREFIX"])
HEADER = (PREFIX / "include/ignatius.h").read_text()
LIBRARY = c.CDLL(str(PREFIX / "lib/libignatius_c.so"))
LIBRARY.ignatius_message.restype = c.c_char_p
STATUSES = {int(code): name for name, code in re.findall(r"STATUS_(\w+) = (\d+)", HEADER)}
HANDLES = re.findall(r"typedef struct \w+ (\w+);", HEADER)
SIDE = 3

TYPES = {"bool": c.c_bool, "double": c.c_double, "float": c.c_float, "size_t": c.c_size_t}
TYPES |= {f"{name}_t": getattr(c, f"c_{name}") for name in re.findall(r"(u?int\d+)_t", HEADER)}
for body, name in re.findall(r"typedef struct {([^}]*)} (\w+);", HEADER):
    fields = [(field, TYPES[kind]) for kind, field in re.findall(r"(?m)^ +(\w+) (\w+);", body)]
    TYPES[name] = type(name, (c.Structure,), {"_fields_": fields})
Cell = TYPES["IgnatiusCell"]


class Parameter(NamedTuple):
    const: str
    kind: str
    stars: str
    name: str


FUNCTIONS, COMMENTS = {}, {}
for comment, name, text in re.findall(r"((?://.*\n)*)IgnatiusStatus (\w+)\(([^)]*)\);", HEADER):
    FUNCTIONS[name] = [Parameter(*p) for p in re.findall(r"(const )?(\w+) (\**)(\w+)", text)]
    COMMENTS[name] = re.sub(r"\s*\n// ", " ", comment)


def is_array(function, index):
    parameters = FUNCTIONS[function]
    is_counted = [p[1:3] for p in parameters[index + 1 : index + 2]] == [("size_t", "")]
    return is_counted and parameters[index].kind in TYPES


def good_value(kind, name=""):
    if kind == "IgnatiusCell":
        return Cell(SIDE - 1, SIDE - 1, 0) if name == "to" else Cell(0, 0, 0)
    if kind == "IgnatiusShape":
        return TYPES[kind](SIDE, SIDE, 1)
    names = {TYPES[name]: name for name in TYPES}
    if fields := getattr(TYPES[kind], "_fields_", None):
        return TYPES[kind](*(good_value(names[part], field) for field, part in fields))
    return TYPES[kind](2)


def good_handle(kind):
    makers = {
        "IgnatiusGrid": "ignatius_grid_new_u8",
        "IgnatiusField": "ignatius_grid_live_field",
    }
    first_maker = next(f for f, p in FUNCTIONS.items() if p[-1][1:3] == (kind, "**"))
    maker = makers.get(kind, first_maker)
    arguments = good_arguments(maker)
    assert call(maker, arguments) == "OK"
    handle = c.c_void_p(arguments[-1][0])
    if kind == "IgnatiusGrid":
        link = TYPES["IgnatiusLink"](Cell(0, 1, 0), Cell(1, 0, 0), 9)
        assert call("ignatius_grid_add_links", [handle, c.byref(link), c.c_size_t(1)]) == "OK"
    return handle


def good_arguments(function):
    """The handles among them are left for the end of the process to free."""
    arguments = []
    for index, (const, kind, stars, name) in enumerate(FUNCTIONS[function]):
        if kind == "char":
            setting = b"cell_size" if "rules" in function else b"budget"
            arguments.append(setting if name == "name" else b"9")
        elif stars == "**":
            arguments.append((c.c_void_p * 1)(1))
        elif kind in HANDLES:
            arguments.append(good_handle(kind))
            if kind == "IgnatiusRoute" and const:
                find_route(arguments[-1], is_line="points" in function)
            elif function == "ignatius_search_advance" and name == "search":
                ends = good_arguments("ignatius_search_begin")[1:]
                assert call("ignatius_search_begin", [arguments[-1], *ends]) == "OK"
        elif stars:
            count = 1 if const and kind in ("IgnatiusCell", "IgnatiusLink") else SIDE * SIDE
            arguments.append((TYPES[kind] * count)(*[good_value(kind)] * count))
        elif index and is_array(function, index - 1):
            arguments.append(c.c_size_t(len(arguments[-1])))
        else:
            arguments.append(good_value(kind, name))
    return arguments


def find_route(route, is_line):
    making = good_arguments("ignatius_grid_new_u8")
    assert call("ignatius_rules_set", [making[-2], b"moves", b"any" if is_line else b"4"]) == "OK"
    assert call("ignatius_grid_new_u8", making) == "OK"
    others = good_arguments("ignatius_grid_route")[1:-1]
    assert call("ignatius_grid_route", [c.c_void_p(making[-1][0]), *others, route]) == "OK"


def call(function, arguments):
    return STATUSES[getattr(LIBRARY, function)(*arguments)]


def message():
    return LIBRARY.ignatius_message().decode()


def each_parameter(is_wanted):
    cases = [
        pytest.param(function, index, id=f"{function}-{parameter.name}")
        for function, parameters in FUNCTIONS.items()
        for index, parameter in enumerate(parameters)
        if is_wanted(function, index, parameter)
    ]
    assert cases
    return pytest.mark.parametrize(("function", "index"), cases)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_good_arguments_are_good(function):
    assert call(function, good_arguments(function)) == "OK", message()


@each_parameter(lambda function, index, parameter: parameter.stars)
def test_a_null_pointer_is_an_error_unless_the_header_allows_it(function, index):
    arguments, name = good_arguments(function), FUNCTIONS[function][index].name
    arguments[index] = None
    if f"`{name}` may be NULL" in COMMENTS[function]:
        assert call(function, arguments) == "OK", message()
        return
    assert call(function, arguments) == "NULL_POINTER"
    assert message() == f"`{name}` is a null pointer"
    if FUNCTIONS[function][-1].stars == "**" and name != "out":
        assert arguments[-1][0] is None


@each_parameter(lambda function, index, parameter: parameter.name == "capacity")
def test_a_short_buffer_is_an_error_and_is_left_alone(function, index):
    arguments = good_arguments(function)
    buffer, has_count = arguments[index - 1], FUNCTIONS[function][-1].name == "count"
    assert call(function, arguments) == "OK"
    needed = arguments[-1][0] if has_count else SIDE * SIDE

    for given, capacity in (buffer, needed - 1), (None, 0):
        c.memset(buffer, 0xAB, c.sizeof(buffer))
        arguments[index - 1 : index + 1] = given, c.c_size_t(capacity)
        if has_count:
            arguments[-1][0] = 0
        assert call(function, arguments) == "SHORT_BUFFER"
        assert message().endswith(f"has room for {capacity} items, and needs {needed}")
        assert set(bytes(buffer)) == {0xAB}
        assert not has_count or arguments[-1][0] == needed

    arguments[index - 1 : index + 1] = buffer, c.c_size_t(needed)
    assert call(function, arguments) == "OK"
    assert set(bytes(buffer)[needed * c.sizeof(buffer._type_) :]) <= {0xAB}


@each_parameter(lambda function, index, parameter: is_array(function, index))
def test_an_array_that_cannot_exist_is_an_error(function, index):
    arguments = good_arguments(function)
    array, length = arguments[index : index + 2]
    arguments[index + 1] = c.c_size_t(-1)
    assert call(function, arguments) == "INVALID" and "cannot have" in message()
    if c.alignment(array) > 1:
        arguments[index : index + 2] = c.c_void_p(c.addressof(array) + 1), length
        assert call(function, arguments) == "INVALID" and "not aligned" in message()


def first_cell(value):
    """A view of the cell that an argument starts with, if it starts with one."""
    value = value[0] if isinstance(value, c.Array) else value
    if isinstance(value, c.Structure) and not isinstance(value, Cell):
        return first_cell(getattr(value, value._fields_[0][0]))
    return value if isinstance(value, Cell) else None


def takes_cells(function, index, parameter):
    is_given = parameter.kind in TYPES and (parameter.const or not parameter.stars)
    # Rules have no grid yet.
    return is_given and "rules" not in function and first_cell(good_value(parameter.kind))


@each_parameter(takes_cells)
@pytest.mark.parametrize("part", ["row", "col", "plane"])
def test_a_cell_outside_is_an_error(function, index, part):
    arguments = good_arguments(function)
    for place in -1, 1 if part == "plane" else SIDE, -(2**31), 2**31 - 1:
        setattr(first_cell(arguments[index]), part, place)
        assert call(function, arguments) == "OUTSIDE"
        assert str(place) in message()


@pytest.mark.parametrize("kind", HANDLES)
def test_freeing_null_does_nothing(kind):
    free = getattr(LIBRARY, re.sub("(?<=.)(?=[A-Z])", "_", kind).lower() + "_free")
    before = message()
    free(None)
    assert message() == before
