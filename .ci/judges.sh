# Runs the judging commands against real clients: problemtools, BAPCtools and online-judge-tools.
source .ci/needs.sh

need_command
reference=${IGNATIUS_REFERENCE:+$(realpath "$IGNATIUS_REFERENCE")}
scratch=$(mktemp -d -p "$CI_SCRATCH")
cd "$scratch"

# All but g++ are for problemtools, which renders the statement.
need_apt g++ ghostscript tidy dvisvgm texlive-luatex texlive-latex-extra texlive-plain-generic \
    texlive-fonts-recommended fonts-cmu
# An environment of their own, since the clients pin many packages.
clients=$root/target/ci/venv-judges
[ -x "$clients/bin/pip" ] || python3 -m venv "$clients"
"$clients/bin/pip" install -q problemtools==1.20260907 bapctools==2026.10.0 \
    online-judge-tools==11.5.1 setuptools
export PATH=$clients/bin:$PATH TMPDIR=$scratch
export XDG_CONFIG_HOME=$scratch/config XDG_CACHE_HOME=$scratch/cache

# Both judges ask for PyPy by default.
for client in problemtools bapctools; do
    mkdir -p "config/$client"
    cat >"config/$client/languages.yaml" <<'YAML'
python3:
    compile: 'python3 -m py_compile {files}'
    run: 'python3 "{mainfile}"'
YAML
done
# `oj` looks online for updates unless its cache is fresh.
mkdir -p cache/online-judge-tools
entry="{\"time\": $(date +%s), \"version\": \"0.0.0\"}"
echo "{\"online-judge-tools\": $entry, \"online-judge-api-client\": $entry}" \
    >cache/online-judge-tools/pypi.json

"$IGNATIUS" package legacy
"$IGNATIUS" package current --spec 2025-09

echo "== problemtools"
verifyproblem legacy --werror

echo "== BAPCtools"
(cd current && bt validate --no-bar && bt run --no-bar)

echo "== online-judge-tools"
mkdir test
for input in legacy/data/sample/*.in legacy/data/secret/0*.in; do
    name=test/$(basename "$input" .in)
    cp "$input" "$name.in" && cp "${input%.in}.ans" "$name.out"
done
oj_test() {
    oj test --judge-command "$IGNATIUS check" --command "python3 legacy/submissions/$1.py" >oj.log 2>&1
}
oj_test accepted/dijkstra || { cat oj.log; exit 1; }
if oj_test wrong_answer/never_moves_left; then
    echo "oj accepted a wrong answer" && exit 1
fi
grep 'wrong answer case 1, line 1: a wrong "no route"' oj.log

echo "== the example with a bug, and with it mended"
buggy=$root/examples/buggy_solution.py
python3 "$buggy" <"$root/examples/sample.txt" | "$IGNATIUS" check "$root/examples/sample.txt" -
{ "$IGNATIUS" stress -- python3 -S "$buggy" || true; } | grep 'a wrong "no route"'
sed 's/for r, c in /&(row - 1, col), /' "$buggy" >mended.py
"$IGNATIUS" stress --runs 20 -- python3 -S mended.py

echo "== stress, and the package's validators against ours"
python3 "$root/.ci/judges.py" "$IGNATIUS" legacy

if [[ -n $reference ]]; then
    echo "== the reference solutions"
    "$IGNATIUS" generate dungeon --cases 20 >dungeons.in
    for name in bfs heap; do
        g++ -O2 -w -o "$name" "$reference/$name.cpp"
        "$IGNATIUS" stress -- "./$name"
        "./$name" <dungeons.in >"$name.out"
        "$IGNATIUS" check dungeons.in "$name.out"
    done
    if cmp -s bfs.out heap.out; then
        echo "the two were meant to print different routes" && exit 1
    fi
fi

echo "== the benchmark runs"
python3 "$root/bench/maze.py" --ignatius "$IGNATIUS" --cases 5 --side 300 --repeats 1 \
    -- python3 legacy/submissions/accepted/dijkstra.py >/dev/null
