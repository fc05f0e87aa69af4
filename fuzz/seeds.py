"""Writes small files of every kind into fuzz/corpus. Needs rasterio and Pillow."""

import sqlite3
from pathlib import Path

import numpy as np
import rasterio  # type: ignore[import-untyped]
from PIL import Image
from rasterio.crs import CRS  # type: ignore[import-untyped]
from rasterio.transform import Affine  # type: ignore[import-untyped]

CORPUS = Path(__file__).parent / "corpus"
CELLS = np.arange(12, dtype="uint8").reshape(3, 4)
WKT = CRS.from_epsg(3857).to_wkt()
ANSWER = (
    "It takes 3 seconds to reach the target position, let me show you the way.\n"
    "1s:(0,0)->(0,1)\n2s:FIGHT AT (0,1)\n3s:(0,1)->(1,1)\nFINISH\n"
    "God please help our poor hero.\nFINISH\n"
)
TEXTS = {
    "answer": [ANSWER],
    "maze": ["Sample Input\n2\n2 3\n..3\nX.2\n1 2 . 1\n0 0\n"],
    "grid": [
        "2 3\n..3\nX.2\n",
        "2 3\n..#\n#.2\n",
        'sep=;\nTitle;;\n;a;b\n0;"1,5";2\n1;;1.234,5\n',
        "1,1,8,\n1,NA,-1.#IND\n",
        '[[1,9.5,null],[true,"#",NaN]]',
        "type octile\nheight 2\nwidth 2\nmap\n.T\n..\n",
        "ncols 2\nnrows 2\nxllcorner 0\nyllcenter 0\ncellsize 1\nNODATA_value 9.5\n1 9\n1 2\n",
        "P2 2 1 9 3 4",
    ],
    "lists": [
        'value,cost\n1,2.5\n" ",wall\n#fff,3\nother,1\n',
        "from_x,from_y,to_x,to_y,expected\n5,5,15,15,2\n",
        "row;col;start\n0;1;-1,5\n",
        "version 1\n0 a.map 3 2 0 0 2 1 5\n",
        '{"cells": [[0,0],[0,1]]}',
        '{"type": "Polygon", "coordinates": [[[1,1],[28,3],[9,19],[1,1]]]}',
    ],
    "side_files": [
        "10\n0\n0\n-10\n5\n95\n",
        "Projection GEOGRAPHIC\nUnits DS\n",
        WKT,
        "image: d.pgm\nmode: scale\nresolution: 0.5\norigin: [1, 2, 0]\nnegate: 0\n"
        "free_thresh: 0.2\noccupied_thresh: 0.6\n",
        CRS.from_epsg(4807).to_wkt(version="WKT2_2019"),
        "<PAMDataset><SRS>EPSG:3857</SRS><GeoTransform>1,2,0,3,0,-2</GeoTransform>"
        '<Metadata><MDI key="NODATA_VALUES">1</MDI></Metadata><PAMRasterBand band="1">'
        '<NoDataValue le_hex_equiv="000000000000F03F">1</NoDataValue><Scale>2</Scale>'
        "</PAMRasterBand></PAMDataset>",
    ],
}


def write_rasters(folder: Path) -> None:
    codecs = ["none", "lzw", "deflate", "zstd", "packbits", "lerc", "jpeg"]
    systems = ["EPSG:3857", "EPSG:2263", "+proj=aea +lat_1=43 +lat_2=48 +ellps=GRS80"]
    for index, codec in enumerate(codecs * 2):
        cells = np.stack([CELLS] * (1 + index % 4))
        with rasterio.open(
            folder / f"{index}.tif",
            "w",
            count=len(cells),
            height=3,
            width=4,
            dtype="uint8" if codec == "jpeg" or index % 3 else "float32",
            crs=systems[index % 3],
            transform=Affine(30, 0, 4e5, 0, -30, 8e6),
            nodata=3 if index % 2 else None,
            compress=codec,
            tiled=index >= len(codecs),
            blockxsize=16,
            blockysize=16,
        ) as raster:
            raster.write(cells)
            if index == 0:
                raster.write_mask(CELLS > 2)
                raster.scales = [2]


def write_vector_files(folder: Path) -> None:
    """The first byte of each tells the target what it is."""
    folder.mkdir(exist_ok=True)
    examples = Path(__file__).parent.parent / "examples/gis"
    names = ["cores.shp", "cores.shx", "cores.dbf", "roads.zip"]
    seeds = [bytes([kind]) + (examples / name).read_bytes() for kind, name in enumerate(names)]
    package = sqlite3.connect(examples / "island.gpkg")
    for layer in "rivers", "clinics", "reserves":
        seeds.append(b"\4" + package.execute(f"SELECT geom FROM {layer}").fetchone()[0])
    for index, seed in enumerate(seeds):
        (folder / str(index)).write_bytes(seed)


def main() -> None:
    for target, texts in TEXTS.items():
        (CORPUS / target).mkdir(parents=True, exist_ok=True)
        for index, text in enumerate(texts):
            (CORPUS / target / f"{index}.txt").write_text(text)
    (CORPUS / "maze/utf-16.txt").write_text(TEXTS["maze"][0], "utf-16")
    np.save(CORPUS / "grid/a.npy", CELLS.T.astype(">f4"))
    for suffix in ["png", "jpg", "bmp", "pgm"]:
        Image.fromarray(CELLS).save(CORPUS / f"grid/a.{suffix}")
    write_rasters(CORPUS / "grid")
    write_vector_files(CORPUS / "vector_files")


if __name__ == "__main__":
    main()
