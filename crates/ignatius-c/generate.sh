#!/usr/bin/env bash
# Writes the header from the Rust source, and the C# binding from the header. It needs cbindgen 0.29.
#
#   generate.sh [FOLDER]    writes them under that folder, and not into the crate
set -euo pipefail
crate=$(dirname "$0")
out=${1:-$crate}
mkdir -p "$out/include" "$out/csharp"
cbindgen --quiet --config "$crate/cbindgen.toml" --output "$out/include/ignatius.h" "$crate/src/lib.rs"
python3 "$crate/csharp/generate.py" <"$out/include/ignatius.h" >"$out/csharp/Ignatius.cs"
