"""Cells that other libraries' arrays mark as missing are walls."""

import subprocess
import sys

import dask.array
import numpy as np
import pytest
import rasterio
import rioxarray
import xarray as xr

import ignatius

pytestmark = pytest.mark.filterwarnings("ignore:::rasterio.*", "ignore:::rioxarray.*")


def row(middle, dtype="u1"):
    return np.array([[1, middle, 1]], dtype)


def labelled(array, encoding=(), **attrs):
    made = xr.DataArray(array, dims=("y", "x"), attrs=attrs)
    made.encoding.update(encoding)
    return made


def chunked(array):
    return dask.array.from_array(array, chunks=1)


def is_wall(weights):
    answers = {
        ignatius.Grid(weights)[0, 1] is None,
        ignatius.route(weights, (0, 0), (0, 2)) is None,
        ignatius.field(weights, (0, 0)).cost((0, 2)) is None,
    }
    assert len(answers) == 1
    assert ignatius.Grid(weights)[0, 0] == 1
    return answers.pop()


@pytest.mark.parametrize("key", ["_FillValue", "missing_value", "fill_value", "nodata"])
@pytest.mark.parametrize("dtype", ["u1", "i8", ">u2", "f2", "f4", "f8"])
@pytest.mark.parametrize("nodata", [255, 255.0, np.uint8(255), "255", [7, 255], np.array([255.0])])
def test_nodata_by_any_name(key, dtype, nodata):
    assert is_wall(labelled(row(255, dtype), **{key: nodata}))
    assert is_wall(labelled(row(255, dtype), encoding={key: nodata}))
    assert not is_wall(labelled(row(254, dtype), **{key: nodata}))


MASKED = np.ma.masked_equal(row(255), 255)
FORMS = {
    "nodatavals": lambda: labelled(row(255), nodatavals=(255.0,)),
    "zero": lambda: labelled(row(0), nodata=0),
    "two names": lambda: labelled(row(255), _FillValue=9, missing_value=255),
    "64 bits": lambda: labelled(row(2**64 - 1, "u8"), nodata=2**64 - 1),
    "a variable": lambda: labelled(row(255), nodata=255).variable,
    "rio.write_nodata": lambda: labelled(row(255)).rio.write_nodata(255),
    "rio.write_nodata, encoded": lambda: labelled(row(255)).rio.write_nodata(255, encoded=True),
    "rio.set_nodata": lambda: labelled(row(255)).rio.set_nodata(255),
    "chunked": lambda: labelled(row(255), nodata=255).chunk(1),
    "transposed": lambda: labelled(row(255).T, nodata=255).T,
    "masked by Dask": lambda: dask.array.ma.masked_equal(chunked(row(255)), 255),
    "masked before Dask": lambda: chunked(MASKED),
    "masked Dask in xarray": lambda: labelled(chunked(MASKED)),
    "masked, and another nodata": lambda: labelled(chunked(MASKED), nodata=9),
    "rows of Dask": lambda: list(chunked(MASKED)),
    "rows of xarray": lambda: list(labelled(row(255), nodata=255)),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    assert is_wall(FORMS[form]())


@pytest.mark.parametrize("nodata", [None, np.nan, -1, 511, 255.5, 1e300, (None,)])
def test_nodata_that_no_cell_can_hold(nodata):
    assert not is_wall(labelled(row(255), nodatavals=(nodata,)))


def test_neighbours_of_a_large_integer_are_weights():
    assert not is_wall(labelled(row(2**60 + 1, "i8"), nodata=2**60))


def test_the_fill_value_of_packed_data_is_not_a_weight():
    packed = labelled(np.array([[2, 510, 2]], "i2"), _FillValue=255, scale_factor=0.5)
    assert not is_wall(xr.decode_cf(packed.to_dataset(name="w"))["w"])


def test_nodata_that_is_no_number_is_reported():
    with pytest.warns(UserWarning, match="nodata is ignored, because 'none'"):
        assert not is_wall(labelled(row(255), nodata="none"))


def test_the_array_is_left_as_it_was():
    mask = np.array([[False, False, True]])
    weights = labelled(dask.array.from_array(np.ma.array(row(255), mask=mask)), nodata=255)
    assert ignatius.Grid(weights)[0, 1] is None
    assert mask.tolist() == [[False, False, True]]


@pytest.mark.parametrize("options", [{}, {"masked": True}, {"chunks": 1}])
@pytest.mark.parametrize(
    ("dtype", "middle", "nodata"),
    [
        ("u1", 255, 255),
        ("f4", 0.1, 0.1),
        ("f4", 9999.001, 9999),
        ("f4", 9999.1, 9999),
        ("f8", 9999.001, 9999),
        ("f4", np.finfo("f4").max, 3.40282e38),
    ],
)
def test_a_file_has_the_walls_that_gdal_sees(tmp_path, dtype, middle, nodata, options):
    path = tmp_path / "weights.tif"
    profile = {"width": 3, "height": 1, "count": 1, "dtype": np.dtype(dtype), "nodata": nodata}
    with rasterio.open(path, "w", **profile) as file:
        file.write(row(middle, dtype), 1)
    with rasterio.open(path) as file:
        expected = file.read_masks(1)[0, 1] == 0
    with rioxarray.open_rasterio(path, **options) as bands:
        assert is_wall(bands[0]) == expected


def test_masked_cells_are_no_sources():
    sources = chunked(np.ma.array([[True, False, True]], mask=[[False, False, True]]))
    assert ignatius.field(row(1), sources).costs.tolist() == [[0, 1, 2]]
    with pytest.raises(ValueError, match="masked"):
        ignatius.field(row(1), chunked(np.ma.masked_equal([[0, 2]], 2)))


def test_no_other_library_is_imported():
    code = "import sys, ignatius; ignatius.Grid([[1]]); "
    code += "assert not {'xarray', 'dask'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)
