"""Metric depth and point clouds from disparities."""

import os
from typing import Any, SupportsFloat, SupportsIndex, TypeAlias, TypedDict, Unpack, overload

import numpy as np

from lockstep import _core
from lockstep._arrays import Array, Buffer, Floats, Tensor, to_numpy

_Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
_Pair: TypeAlias = tuple[SupportsFloat, SupportsFloat]


class DepthOptions(TypedDict, total=False):
    """The keywords of `depth` and `cloud`."""

    calib: _Path | None
    cameras: tuple[SupportsIndex, SupportsIndex] | None
    focal: SupportsFloat | _Pair | None
    baseline: SupportsFloat | None
    doffs: SupportsFloat | None
    principal: _Pair | None
    threads: SupportsIndex | None


def _numbers(
    name: str, value: object, form: str, *shapes: tuple[int, ...], kinds: str = "iuf"
) -> list[Any]:
    """A keyword's value as a flat list. `form` words the shapes and kinds that it may have."""
    given = np.asarray(value)
    if given.shape not in shapes or given.dtype.kind not in kinds:
        raise ValueError(f"{name} takes {form}, not {value!r}")
    return list(given.ravel().tolist())


def _read_calibration(options: DepthOptions, shape: tuple[int, ...]) -> dict[str, Any]:
    """The keywords that the file gives."""
    path, cameras = options.get("calib"), options.get("cameras")
    if path is None:
        if cameras is not None:
            raise ValueError("cameras needs calib")
        return {}
    if cameras is not None:
        left, right = _numbers("cameras", cameras, "two whole numbers", (2,), kinds="iu")
        cameras = (left, right)
    width, height, focal, focal_y, baseline, doffs, principal = _core.calibration_read(
        os.fsencode(path), cameras
    )
    for side, stated, found in zip(("wide", "high"), (width, height), shape[::-1], strict=False):
        if stated not in (0, found):
            name = os.fsdecode(path)
            raise ValueError(f"{name} is for images {stated} pixels {side}, not {found}")
    return {
        "focal": (focal, focal_y) if focal else None,
        "baseline": baseline or None,
        "doffs": doffs,
        "principal": principal,
    }


def _convert(disparity: Array, out: Array, options: DepthOptions, *, points: bool) -> Array:
    if unknown := options.keys() - DepthOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    _, shape, cuda = _core.inspect(disparity, "disparity")
    rig = _read_calibration(options, shape)
    rig |= {name: value for name, value in options.items() if value is not None}
    for name in ("focal", "baseline"):
        if rig.get(name) is None:
            raise ValueError(f"{name} is needed, as a keyword or in the file that calib names")
    focal = _numbers("focal", rig["focal"], "one or two lengths in pixels", (), (2,))
    if focal[-1] == 0:  # the library would take it for its default
        raise ValueError("focal cannot be 0")
    (baseline,) = _numbers("baseline", rig["baseline"], "a length in metres", ())
    (doffs,) = _numbers("doffs", rig.get("doffs", 0), "a number of pixels", ())
    principal = rig.get("principal")
    x, y = (0, 0) if principal is None else _numbers("principal", principal, "x and y", (2,))
    camera = (focal[0], focal[-1], baseline, doffs, x, y, principal is not None)
    where = {"device": "cpu" if cuda < 0 else "cuda", "threads": options.get("threads")}
    return _core.depth(where, camera, disparity, out, points)


@overload
def depth(disparity: Buffer, *, out: Array = None, **options: Unpack[DepthOptions]) -> Floats: ...
@overload
def depth(disparity: Tensor, *, out: Array = None, **options: Unpack[DepthOptions]) -> Tensor: ...
def depth(disparity: Array, *, out: Array = None, **options: Unpack[DepthOptions]) -> Array:
    """The depth of each pixel in metres: Z = focal * baseline / (disparity + doffs).

    It needs `calib`, or both `focal` and `baseline`. A keyword overrides the file.

    Args:
        disparity: (..., H, W), in pixels, as `stereo` gives it. Other floats than float32 are
            rounded to that.
        out: A contiguous float32 array for the result.
        calib: The path of Middlebury's calib.txt, or of KITTI's projection matrices. One that
            states another image size is refused.
        cameras: The left and the right one of KITTI's. The default is (2, 3).
        focal: The focal length in pixels, or a pair: along a row, and along a column.
        baseline: The distance between the cameras, in metres.
        doffs: x of the right camera's principal point, less that of the left one's (0).
        principal: The left camera's principal point. The default is ((W - 1) / 2, (H - 1) / 2).
        threads: How many host threads to use. The default is all.

    Returns:
        float32 (..., H, W), NaN unless disparity + doffs is finite and above 0, and bit-identical
        on every device. It is `out`, or the same kind of array as `disparity`. The work is done
        where that lies, and on a GPU it is queued on the current stream.

    Raises:
        ValueError: An array or option is not valid.
        OSError: The calibration cannot be read, or is not valid.
        MemoryError: Host or device memory ran out.
        RuntimeError: The device failed.
    """
    return _convert(disparity, out, options, points=False)


@overload
def cloud(disparity: Buffer, *, out: Array = None, **options: Unpack[DepthOptions]) -> Floats: ...
@overload
def cloud(disparity: Tensor, *, out: Array = None, **options: Unpack[DepthOptions]) -> Tensor: ...
def cloud(disparity: Array, *, out: Array = None, **options: Unpack[DepthOptions]) -> Array:
    """Each pixel's point in the left camera's frame, in metres: X right, Y down and Z forward.

    It is as `depth`, but gives (..., H, W, 3), with all three NaN where there is no depth.
    """
    return _convert(disparity, out, options, points=True)


def write_cloud(path: _Path, points: Array, colours: Array) -> None:
    """Writes the finite points, row by row, as a binary PLY file that appears whole or not at all.

    Args:
        points: float32 (H, W, 3), as `cloud` gives them, on any device.
        colours: The left image: grey (H, W) or RGB (H, W, 3), uint8 or uint16, on any device.

    Raises:
        ValueError: An array is not valid.
        OSError: The file cannot be written.
    """
    _core.cloud_write(os.fsencode(path), to_numpy(points), to_numpy(colours))
