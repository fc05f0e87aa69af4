"""NumPy and tifffile write the stacks that we read, and read those that we write.

Run by .ci/formats.sh, with the binary's path in IGNATIUS.
"""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile
from formats_peers import BINARY, assert_reads, run, sample, save

SHAPE = (5, 6, 7)
GREY = {"photometric": "minisblack"}

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_stack(name, expected, *flags):
    """With every cell a charged source, the field is the stack itself."""
    np.savetxt("all.csv", np.argwhere(np.ones(expected.shape)), fmt="%d", delimiter=",")
    every_cell = ["--sources", "all.csv", "--charge-start", "--cell-size", 1]
    run("field", name, *every_cell, *flags, "-o", "cells.npy")
    np.testing.assert_array_equal(np.load("cells.npy"), expected.astype(float), strict=True)


def refusal(*args):
    return run("route", *args, code=2).stderr


def imagej(cells, axes="ZYX", resolution=None, **metadata):
    metadata = {"axes": axes, **metadata}
    tifffile.imwrite("in.tif", cells, imagej=True, resolution=resolution, metadata=metadata)


def sizes(name, *flags):
    """The lengths of a step along each axis, in a stack of twos."""
    ends = [["--to", goal, "--format", "json"] for goal in ["1,0,0", "0,1,0", "0,0,1"]]
    return [json.loads(run("route", name, *end, *flags).stdout)["cost"] / 2 for end in ends]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["u1", ">i2", "<f4", ">f8"])
def test_npy(dtype, order):
    cells = sample("uint8", (3, 37, 41)).astype(dtype, order=order)
    np.save("in.npy", cells)
    assert_stack("in.npy", cells)
    piped = [BINARY, "field", "--sources", "all.csv", "--charge-start", "-o", "piped.npy"]
    subprocess.run(piped, input=Path("in.npy").read_bytes(), check=True)
    np.testing.assert_array_equal(np.load("piped.npy"), cells)


@pytest.mark.parametrize("order", "CF")
def test_a_fault_is_named_by_its_plane(order):
    cells = np.full(SHAPE, 2, "uint8", order=order)
    cells[3, 1, 4] = 9
    np.save("in.npy", cells)
    tifffile.imwrite("in.tif", cells)
    Path("costs.csv").write_text("2,1\n")
    for name in ["in.npy", "in.tif"]:
        assert "cell 3,1,4" in refusal(name, "--costs", "costs.csv")


def test_an_array_that_may_be_a_picture_needs_a_flag():
    cells = sample("uint8", (6, 7, 3))
    np.save("in.npy", cells)
    assert "3 channels" in refusal("in.npy") and "--stack" in refusal("in.npy")
    assert_stack("in.npy", cells, "--stack")
    np.save("in.npy", cells[None, :, :, 0])
    assert_reads("in.npy", cells[:, :, 0])
    assert_stack("in.npy", cells[None, :, :, 0], "--stack")


def test_sizes_past_the_limit_are_refused_from_the_header():
    for shape, cause in [((2048, 1024, 1024), "a stack cannot be"), ((999,) * 3, "--max-cells")]:
        with open("in.npy", "wb") as out:
            header = {"descr": "<f4", "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(out, header)
        assert cause in refusal("in.npy")
    tifffile.imwrite("in.tif", sample("uint8", SHAPE))
    assert "5 planes of 6 rows by 7 columns is past" in refusal("in.tif", "--max-cells", 209)
    np.save("in.npy", sample("uint8", SHAPE))
    for name in ["in.tif", "in.npy"]:
        assert "cannot be solved in blocks" in refusal(name, "--memory", "1G")


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize(
    "style",
    [
        {},
        {"metadata": None},
        {"compression": "zlib", "rowsperstrip": 4},
        {"tile": (16, 16), "bigtiff": True},
        {"imagej": True, "byteorder": ">", "metadata": {"axes": "ZYX"}},
        {"ome": True, "metadata": {"axes": "ZYX"}},
    ],
)
def test_tiff(dtype, style):
    cells = sample(dtype, (5, 21, 35))
    tifffile.imwrite("in.tif", cells, **style)
    assert_stack("in.tif", cells)
    assert_reads("in.tif", cells[2], "--page", 3)


def test_overviews_masks_and_thumbnails_are_no_planes():
    cells, valid = sample("uint8", (2, 6, 8)), np.ones((6, 8), bool)
    valid[2, 3] = False
    with tifffile.TiffWriter("in.tif") as out:
        out.write(cells[0])
        out.write(cells[0, ::2, ::2], subfiletype=1)
        out.write(cells[1])
        out.write(valid, subfiletype=4, photometric="mask")
    assert_stack("in.tif", np.where([np.ones_like(valid), valid], cells, np.inf))
    with tifffile.TiffWriter("in.tif") as out:
        out.write(cells[0])
        out.write(cells[0, ::2, ::2])
    assert_reads("in.tif", cells[0])
    assert "page 2 differs" in refusal("in.tif", "--stack")


def test_bands_are_planes_only_when_asked():
    cells = sample("uint8", (4, 6, 7))
    tifffile.imwrite("in.tif", cells, photometric="rgb", planarconfig="separate")
    assert "--stack" in run("route", "in.tif", "--partial").stderr
    assert_stack("in.tif", cells, "--stack")
    save("in.tif", cells[:3])
    with rasterio.open("in.tif", "r+") as raster:
        raster.build_overviews([2])
    assert_reads("in.tif", cells[0])
    assert "--cell-size" in refusal("in.tif", "--stack")
    assert_stack("in.tif", cells[:3], "--stack")


@pytest.mark.parametrize("style", [{"imagej": True}, {"ome": True}, {}])
def test_channels_and_frames_must_be_picked(style):
    cells = sample("uint16", (2, 5, 3, 6, 7))
    tifffile.imwrite("in.tif", cells, metadata={"axes": "TZCYX"}, **GREY, **style)
    said = refusal("in.tif")
    assert all(words in said for words in ["2 frames of 5 slices of 3 ch", "--band", "--frame"])
    assert "--frame" in refusal("in.tif", "--band", 2, "--stack")
    assert "no channel 4" in refusal("in.tif", "--band", 4, "--frame", 1)
    assert_stack("in.tif", cells[1, :, 2], "--band", 3, "--frame", 2)


@pytest.mark.parametrize(("axes", "flag"), [("CYX", "--band"), ("TYX", "--frame")])
def test_one_axis_of_channels_or_frames(axes, flag):
    cells = sample("uint8", SHAPE)
    imagej(cells, axes)
    assert flag in refusal("in.tif") and "--stack" in refusal("in.tif")
    assert_stack("in.tif", cells, "--stack")
    assert_reads("in.tif", cells[1], flag, 2)


def test_other_layouts_are_not_misread():
    cells = sample("uint8", (*SHAPE, 3))
    tifffile.imwrite("in.tif", cells, photometric="rgb")
    assert "5 slices of 3 channels" in refusal("in.tif")
    assert_stack("in.tif", cells[..., 1], "--band", 2)
    tifffile.imwrite("in.tif", sample("uint8", (2, *SHAPE)), **GREY)
    assert "2 slices of 5 slices" in refusal("in.tif")
    tifffile.imwrite("in.tif", cells[..., 0], imagej=True, truncate=True)
    assert "tells of 5 images" in refusal("in.tif")


@pytest.mark.parametrize("style", [[], ["--compress"], ["--float32"]])
def test_the_spacing_is_read_and_kept(style):
    cells = np.full(SHAPE, 2, "float32")
    cells[4, 5, 6] = np.nan
    imagej(cells, resolution=((10, 3), (4, 1)), spacing=1.5, unit="um")
    assert sizes("in.tif") == [1.5, 0.25, 0.3]
    assert sizes("in.tif", "--cell-size", "3,5,7") == [3, 5, 7]
    assert sizes("in.tif", "--speed", "m/s") == pytest.approx(np.array([1.5, 0.25, 0.3]) / 4e6)
    sources = ["--from", "0,0,0", "--from", "4,0,0,0.25"]
    run("field", "in.tif", *sources, "-o", "out.tif", "--nearest", "near.tif", *style)
    plane, row, col = np.indices(SHAPE)
    costs = np.minimum(3 * plane, 3 * (4 - plane) + 0.25) + 0.5 * row + 0.6 * col + cells - 2
    np.testing.assert_allclose(tifffile.imread("out.tif"), np.nan_to_num(costs, nan=np.inf), 1e-6)
    np.testing.assert_array_equal(tifffile.imread("near.tif"), np.where(cells > 0, plane > 2, -1))
    with tifffile.TiffFile("out.tif") as written:
        stated, series = written.imagej_metadata, written.series[0]
        assert (stated["spacing"], stated["unit"], series.axes) == (1.5, "um", "ZYX")
        assert written.pages[0].resolution == (10 / 3, 4)
        assert (series.dataoffset is None) == (style == ["--compress"])


def test_units_and_sizes_that_were_given():
    cells = np.full(SHAPE, 2, "uint8")
    imagej(cells, spacing=500, unit="micron", zunit="nm")
    assert sizes("in.tif") == pytest.approx([0.5, 1, 1])
    imagej(cells, spacing="thick")
    assert "--cell-size" in refusal("in.tif")
    stated = {f"PhysicalSize{axis}": size for axis, size in zip("ZYX", [3, 0.5, 2], strict=True)}
    tifffile.imwrite("in.tif", cells, ome=True, metadata={"axes": "ZYX", **stated})
    assert sizes("in.tif") == [3, 0.5, 2]
    np.save("in.npy", cells)
    ends = ["--from", "0,0,0", "--to", "4,5,6"]
    run("corridor", "in.npy", *ends, "--cell-size", "2,0.1,3", "-o", "out.tif")
    np.testing.assert_allclose(tifffile.imread("out.tif"), np.full(SHAPE, 2 * (8 + 0.5 + 18)))
    assert sizes("out.tif") == pytest.approx(np.array([2, 0.1, 3]) * 53 / 2)


def test_ids_and_heights_may_be_stacks():
    np.save("in.npy", np.full(SHAPE, 2, "uint8"))
    ids, heights = np.zeros(SHAPE, "uint8"), np.zeros(SHAPE)
    ids[1, 0, :2], ids[4, 5, 6], heights[2, 0, 1] = 7, 9, 3
    tifffile.imwrite("ids.tif", ids)
    np.save("heights.npy", heights)
    assert "7,9,26" in run("matrix", "in.npy", "--sites", "ids.tif").stdout
    slopes = ["--moves", 4, "--cell-size", 4, "--elevation", "heights.npy", "--walk", "surface"]
    assert "cost 10 " in run("route", "in.npy", *slopes, "--from", "2,0,0", "--to", "2,0,1").stdout
    np.save("heights.npy", heights.reshape(30, 7))
    assert "not 5 planes of 6 rows" in refusal("in.npy", *slopes)
