"""Accelerated kernels that give the same answer on the CPU, CUDA and OpenCL.

>>> import lockstep as lk
>>> disparity = lk.stereo(left, right, disparities=128)
>>> metres = lk.depth(disparity, calib="calib.txt")
>>> dx, dy = lk.sobel(image, output=("dx", "dy"))
>>> power = lk.spectrum(raw, format="cu8", size=1024)
>>> y = lk.SparseMatrix(matrix) @ x
>>> distances = lk.shortest_paths(graph)

Functions take NumPy, PyTorch and CuPy arrays, and any other with the buffer protocol or DLPack, and
return the same kind on the same device. Importing touches no GPU.
"""

from lockstep import _core
from lockstep._closure import Closure, ClosureOptions, closure
from lockstep._depth import DepthOptions, cloud, depth, write_cloud
from lockstep._devices import Device, devices
from lockstep._graph_inputs import nodes
from lockstep._paths import Paths, PathsOptions, shortest_paths
from lockstep._plans import clear_cache
from lockstep._signal import (
    ConvertOptions,
    FFTOptions,
    SpectrumOptions,
    convert,
    fft,
    frequencies,
    spectrum,
)
from lockstep._signal_plans import ConvertPlan, FFTPlan, SpectrumPlan
from lockstep._signal_streams import ConvertStream, FFTStream, SpectrumStream
from lockstep._sobel import SobelOptions, SobelPlan, sobel
from lockstep._sparse import SparseMatrix
from lockstep._spmv import spmv
from lockstep._stereo import StereoOptions, StereoPlan, stereo

__all__ = [
    "Closure",
    "ClosureOptions",
    "ConvertOptions",
    "ConvertPlan",
    "ConvertStream",
    "DepthOptions",
    "Device",
    "FFTOptions",
    "FFTPlan",
    "FFTStream",
    "Paths",
    "PathsOptions",
    "SobelOptions",
    "SobelPlan",
    "SparseMatrix",
    "SpectrumOptions",
    "SpectrumPlan",
    "SpectrumStream",
    "StereoOptions",
    "StereoPlan",
    "clear_cache",
    "closure",
    "cloud",
    "convert",
    "depth",
    "devices",
    "fft",
    "frequencies",
    "nodes",
    "shortest_paths",
    "sobel",
    "spectrum",
    "spmv",
    "stereo",
    "write_cloud",
]
__version__ = _core.version
