"""Fields on Dask arrays, solved chunk by chunk. It needs `ignatius[dask]`."""

try:
    import dask.array as _array  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "ignatius.dask needs dask; install the package as 'ignatius[dask]'", name=error.name
    ) from error

from ._field import field

__all__ = ["field"]
