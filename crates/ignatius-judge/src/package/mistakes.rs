//! Wrong submissions. Each is the right Python solution with one common mistake edited in.

pub const RIGHT: &str = include_str!("files/dijkstra.py");

struct Mistake {
    /// The verdict's folder, then the file's name.
    path: &'static str,
    summary: &'static str,
    /// Text that occurs once in the right solution, and its replacement.
    edits: &'static [(&'static str, &'static str)],
}

const MISTAKES: &[Mistake] = &[
    Mistake {
        path: "wrong_answer/ignores_fight_time",
        summary: "takes the route with the fewest steps, as plain breadth-first search does",
        edits: &[("time + 1 + hit_points(maze, after)", "time + 1")],
    },
    Mistake {
        path: "wrong_answer/never_moves_left",
        summary: "never moves left",
        edits: &[(", (0, -1)]", "]")],
    },
    Mistake {
        path: "wrong_answer/never_moves_up",
        summary: "never moves up",
        edits: &[(", (-1, 0)", "")],
    },
    Mistake {
        path: "wrong_answer/prints_step_for_fight",
        summary: "prints the step again in place of a fight",
        edits: &[(r#"f"FIGHT AT {name(after)}""#, "events[-1]")],
    },
    Mistake {
        path: "wrong_answer/skips_fight_on_target",
        summary: "does not fight the monster on the target",
        edits: &[(
            "range(hit_points(maze, after))",
            "range(0 if after == route[-1] else hit_points(maze, after))",
        )],
    },
    Mistake {
        path: "wrong_answer/keeps_state",
        summary: "keeps the times of the last case",
        edits: &[
            ("    best = {START: 0}\n", ""),
            ("START = (0, 0)\n", "START = (0, 0)\nbest = {START: 0}\n"),
        ],
    },
    Mistake {
        path: "wrong_answer/swaps_rows_and_columns",
        summary: "reads the number of columns first",
        edits: &[("rows, cols = int(header)", "cols, rows = int(header)")],
    },
    Mistake {
        path: "wrong_answer/missing_colon",
        summary: "leaves out the colon after the second",
        edits: &[("{second}s:", "{second}s")],
    },
    Mistake {
        path: "wrong_answer/missing_space",
        summary: "leaves out the space after FIGHT AT",
        edits: &[("FIGHT AT {", "FIGHT AT{")],
    },
    Mistake {
        path: "run_time_error/short_array",
        summary: "has room for 10,000 seconds, one for each cell, where a route may take 50,000",
        edits: &[(
            "    for second, event in enumerate(events, 1):\n",
            "    timeline = [\"\"] * 10_000\n    \
             for second, event in enumerate(events, 1):\n        \
             timeline[second] = event\n",
        )],
    },
    Mistake {
        path: "time_limit_exceeded/queues_again_on_tie",
        summary: "queues a cell again on a tie, and so once for every optimal route to it",
        edits: &[("arrival < best[after]", "arrival <= best[after]")],
    },
    Mistake {
        path: "time_limit_exceeded/tries_every_path",
        summary: "tries every path that does not cross itself",
        edits: &[
            ("import heapq\n", ""),
            ("[(0, START)]", "[(0, START, 1)]"),
            (
                "time, cell = heapq.heappop(queue)",
                "time, cell, on_path = queue.pop()",
            ),
            (
                "                heapq.heappush(queue, (arrival, after))\n",
                "            bit = 1 << (after[0] * 100 + after[1])\n            \
                 if not on_path & bit:\n                \
                 queue.append((arrival, after, on_path | bit))\n",
            ),
        ],
    },
    Mistake {
        path: "time_limit_exceeded/waits_for_zeros",
        summary: "waits for a closing `0 0`, which never comes",
        edits: &[(
            "    for header in words:\n",
            "    while True:\n        \
             header = next(words, None)\n        \
             if header is None:\n            \
             continue\n        \
             if header == \"0\":\n            \
             break\n",
        )],
    },
];

pub fn submissions() -> impl Iterator<Item = (String, Vec<u8>)> {
    MISTAKES.iter().map(|mistake| {
        // The right solution's first line is its docstring.
        let mut code = RIGHT.lines().skip(1).collect::<Vec<_>>().join("\n");
        for (right, wrong) in mistake.edits {
            assert_eq!(code.matches(right).count(), 1, "{}", mistake.path);
            code = code.replace(right, wrong);
        }
        let text = format!("\"\"\"Wrong: {}.\"\"\"\n{code}\n", mistake.summary);
        (format!("submissions/{}.py", mistake.path), text.into())
    })
}
