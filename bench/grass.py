"""Runs GRASS's r.cost and r.walk on GeoTIFFs, as an oracle and as a peer. It needs `grass`."""

import shlex
import subprocess
import tempfile
from pathlib import Path


def run(
    rasters: dict[str, Path], commands: list[str], outputs: dict[str, Path], runs: int = 1
) -> list[float]:
    """Import `rasters`, run `commands`, and export `outputs`, all by their names in GRASS.

    Returns each command's least seconds. Starting GRASS, importing and exporting do not count.
    """
    first = next(iter(rasters))
    lines = ["set -e", "export GRASS_VERBOSE=0 GRASS_OVERWRITE=1 LC_ALL=C TIMEFORMAT=%R"]
    for name, path in rasters.items():
        lines.append(f"r.in.gdal -o input={shlex.quote(str(path.resolve()))} output={name}")
    lines.append(f"g.region raster={first}")
    for command in commands:
        lines += [f'{{ time {command} memory=4000 2>&3; }} 3>&2 2>>"$1"'] * runs
    for name, path in outputs.items():
        target = shlex.quote(str(path.resolve()))
        lines.append(f"r.out.gdal -c -f input={name} output={target} type=Float64")
    with tempfile.TemporaryDirectory() as folder:
        script, times = Path(folder, "script.sh"), Path(folder, "times")
        script.write_text("\n".join(lines))
        session = ["grass", "--tmp-location", str(rasters[first]), "--exec", "bash"]
        done = subprocess.run(
            [*session, script, times], capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise RuntimeError(f"GRASS failed:\n{done.stderr}")
        seconds = [float(line) for line in times.read_text().split()]
    return [min(seconds[start : start + runs]) for start in range(0, len(seconds), runs)]
