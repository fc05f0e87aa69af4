"""Prints seeded random grids with the native library's answers, a line of JSON for each."""

import base64
import hashlib
import itertools
import json
import sys

import numpy as np

import ignatius

TYPES = {
    "uint8": "Uint8Array",
    "int8": "Int8Array",
    "uint16": "Uint16Array",
    "int16": "Int16Array",
    "uint32": "Uint32Array",
    "int32": "Int32Array",
    "uint64": "BigUint64Array",
    "int64": "BigInt64Array",
    "float32": "Float32Array",
    "float64": "Float64Array",
}
HEXAGONS = ["hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q", "hex-axial"]
WALKS = ["tobler", "tobler-factor", "naismith", "surface"]
WALKS += [{"up": 9.5, "steep_slope": -0.31}, [(-0.6, 3), (0.5, 1)]]


class Dice:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def pick(self, *options):
        return options[self.rng.integers(len(options))]

    def cells(self, shape, count):
        return [tuple(cell) for cell in self.rng.integers(0, shape, (count, 2)).tolist()]


def random_weights(dice, dtype):
    """The largest weight chooses among 16-bit, 32-bit and f64 lanes and the heap. 7 is a wall."""
    shape = tuple((2 * dice.rng.integers(1, dice.pick(6, 40, 40), 2)).tolist())
    top = 2**54 if dtype.kind == "f" else min(np.iinfo(dtype).max, 2**54)
    most = min(top, dice.pick(1, 9, 9, 500, 60_000, 2**31, 2**54))
    weights = dice.rng.integers(dice.pick(0, 1, 1), most, shape, endpoint=True).astype(dtype)
    if dtype.kind == "f" and dice.pick(False, True):
        weights *= dice.rng.uniform(0.5, 2, shape).astype(dtype)
    weights[dice.rng.random(shape) < dice.pick(0, 0.1, 0.3)] = 7
    if dice.pick(False, False, False, True):
        # One winding corridor, which the sweeps hand over to a queue.
        weights[weights == 7] = 1
        weights[1::4, :-1] = weights[3::4, 1:] = 7
    return weights


def random_rules(dice, shape):
    near = [move for move in itertools.product(range(-3, 4), repeat=2) if any(move)]
    near = dice.pick(near, [move for move in near if max(map(abs, move)) < 3])
    own = [(*near[i], *dice.pick((), (2,), (1.5,))) for i in dice.rng.permutation(len(near))[:9]]
    moves = dice.pick(4, 4, 4, 8, 8, 16, own, dice.pick(*HEXAGONS))
    rules = {"moves": moves, "wall": 7, "charge": dice.pick("enter", "enter", "leave", "mean")}
    rules["charge_start"] = dice.pick(False, False, True)
    rules["cell_size"] = dice.pick(1, 1, 3, 1 if moves in HEXAGONS else (2, 2.5))
    if moves in (8, 16):
        rules["corners"] = dice.pick("allow", "one-open", "forbid")
    if moves == 8 and dice.pick(False, True):
        rules["diagonal"] = dice.pick(1, 3, 1.5)
    if dice.pick(False, True):
        return rules
    if dice.pick(False, True):
        rules["blocked"] = {own[0][:2] if moves is own else (0, 1): dice.rng.random(shape) < 0.3}
    if dice.pick(False, True):
        rules["links"] = [(*dice.cells(shape, 2), dice.pick(0, 7, 2.25)) for _ in range(5)]
    if dice.pick(False, True):
        rules["wrap"] = dice.pick("rows", "cols", "both")
    if dice.pick(False, True):
        rules |= {"elevation": dice.rng.normal(0, 0.4, shape), "walk": dice.pick(*WALKS)}
        rules |= dice.pick({}, {"max_slope": 0.53})
    return rules


def for_javascript(value):
    if isinstance(value, np.ndarray):
        return value.tolist()
    if not isinstance(value, dict):
        return value
    if not all(isinstance(key, str) for key in value):
        return [[move, mask.tolist()] for move, mask in value.items()]
    names = (name[0] + name.title().replace("_", "")[1:] for name in value)
    return dict(zip(names, map(for_javascript, value.values()), strict=True))


def digest(array, dtype):
    return hashlib.sha1(np.ascontiguousarray(array, dtype)).hexdigest()


def of_route(route):
    if route is None:
        return None
    is_large = isinstance(route.cost, int) and route.cost >= 2**53
    return {
        "cost": float(route.cost),
        "cells": route.cells.tolist(),
        "times": route.times.astype(float).tolist(),
        "waypoints": route.waypoints.tolist(),
        "length": route.length,
        "reachedGoal": route.reached_goal,
        "goalIndex": route.goal_index,
    } | ({"exactCost": str(route.cost)} if is_large else {})


def of_field(field, cell):
    return {
        "costs": digest(field.costs, np.float64),
        "steps": digest(field.steps, np.int32),
        "nearestSources": digest(field.nearest_sources, np.int32),
        "reached": digest(field.reached, np.int32),
        "route": of_route(field.route(cell)),
        "nextStep": field.next_step(cell),
        "nearestSource": field.nearest_source(cell),
    }


def case(seed):
    dice = Dice(seed)
    dtype = list(TYPES)[seed % len(TYPES)]
    weights = random_weights(dice, np.dtype(dtype))
    rules = random_rules(dice, weights.shape)
    if dice.rng.random() < 0.15:
        weights, rules["wall"] = (weights == 7).astype(dtype), dice.pick(1, 1, [1, 100], [])
    grid = ignatius.Grid(weights, **rules)
    a, b, *sources = dice.cells(weights.shape, 5)
    shared = {"open_ends": dice.pick(False, True)} | dice.pick({}, {}, {"budget": 90})
    routing = shared | {"partial": dice.pick(False, True)}
    routing["ties"] = dice.pick("straight", "fewest-turns")
    spreading = shared | {"direction": dice.pick("from", "towards")}
    spreading |= dice.pick({}, {"start_values": [0, -3, dice.pick(5, 0.5)]})
    edits = [(cell, dice.pick(None, 0, 1, 100)) for cell in dice.cells(weights.shape, 6)]

    prepared, live = grid.prepare(), grid.live_field(sources, **spreading)
    answers = {
        "route": of_route(grid.route(a, b)),
        "routeWithOptions": of_route(grid.route(sources, [a, b], **routing)),
        "field": of_field(grid.field(sources, **spreading), a),
        "prepared": of_route(prepared.route(a, b)),
        "connected": prepared.connected(a, b),
        "lineOfSight": grid.line_of_sight(a, b),
    }
    for cell, weight in edits:
        live[cell] = prepared[cell] = weight
    answers |= {"live": of_field(live, a), "editedPrepared": of_route(prepared.route(a, b))}
    return {
        "seed": seed,
        "type": TYPES[dtype],
        "weights": base64.b64encode(weights).decode(),
        "rules": for_javascript(rules | {"shape": weights.shape}),
        "query": [a, b, sources, for_javascript(routing), for_javascript(spreading), edits],
        "answers": answers,
    }


for seed in range(int(sys.argv[1])):
    try:
        print(json.dumps(case(seed)))
    except OverflowError:
        pass
