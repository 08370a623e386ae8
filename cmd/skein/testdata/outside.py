"""Reads Skein's tables with pyarrow and ASE, and writes tables for Skein to load."""
import json

import ase
import ase.io
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.testing import assert_array_equal

BOIDS = 70_000
want = np.loadtxt("flock.csv", delimiter=",", skiprows=1)
motion = want[:, 2:].astype(np.float32)
assert want.shape == (3 * BOIDS, 8)

flock = pq.read_table("flock.parquet", page_checksum_verification=True)
assert flock.column_names == "step id x y z vx vy vz".split()
assert flock.schema.types == [pa.int64()] * 2 + [pa.float32()] * 6
assert_array_equal(np.column_stack([flock["step"], flock["id"]]), want[:, :2])
assert_array_equal(np.column_stack(flock.columns[2:]), motion)
assert pq.read_table("flock.parquet", filters=[("step", "=", 4)]).num_rows == BOIDS

frames = ase.io.read("flock.xyz", ":")
assert [frame.info["step"] for frame in frames] == [0, 2, 4]
assert all(frame.pbc.all() and frame.cell.orthorhombic for frame in frames)
assert abs(frames[0].cell.volume * 4 / BOIDS - 1) < 1e-5  # the flock's density is 4
read = np.vstack([np.hstack([frame.positions, frame.arrays["velo"]]) for frame in frames])
assert_array_equal(read.astype(np.float32), motion)

with open("names.json", encoding="utf-8") as file:
    names = json.load(file)
cells = pq.read_table("cells.parquet")
rows = range(cells.num_rows)
for column, kind, values in [
    ("cell.born", pa.int64(), [20240131 + i for i in rows]),
    ("cell.barcode", pa.uint64(), [2**64 - 1 - i for i in rows]),
    ("cell.age", pa.int8(), [-i for i in rows]),
    ("cell.copies", pa.uint16(), [65535 - i for i in rows]),
    ("cell.mass", pa.float64(), [1 / (i + 3) for i in rows]),
    ("cell.healthy", pa.bool_(), [i % 2 == 0 for i in rows]),
    ("cell.phase", pa.string(), [["resting", "growing", "in mitosis"][i % 3] for i in rows]),
    ("pet name", pa.string(), [names[i % len(names)] for i in rows]),
    ("mother", pa.int64(), [(i + 2) % len(rows) if i % 3 == 1 else None for i in rows]),
]:
    assert (cells[column].type, cells[column].to_pylist()) == (kind, values), column
for codec, version in [("snappy", "1.0"), ("zstd", "2.0"), ("gzip", "1.0"), ("none", "2.0")]:
    pq.write_table(cells, f"{codec}.parquet", compression=codec, data_page_version=version, row_group_size=7)

particles = ase.io.read("cells.xyz")
assert_array_equal(particles.arrays["cell.born"], cells["cell.born"])
assert_array_equal(particles.cell.lengths(), [8, 9, 10])
ase.io.write("again.xyz", particles)

atoms = ase.Atoms("ArHe", positions=[[1, 2, 3], [4, 5, 6.25]], masses=[40, 4], cell=[8, 9, 10], pbc=True)
atoms.set_velocities([[0.5, 0, -2], [0, 1, 0]])
ase.io.write("atoms.xyz", atoms)
print("pyarrow and ASE agree")
