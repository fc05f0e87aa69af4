# Holds today's code to the examples in the release's docs, and `generate` to the release's bytes.
source .ci/needs.sh

need_command
need_package
need_wasm_package
need_pip rioxarray 'dask[array,distributed]' zarr geopandas matplotlib
python .ci/guard/check.py
