"""Stereo matching."""

from typing import Literal, SupportsIndex, TypeAlias, Unpack, overload

from lockstep import _core
from lockstep._arrays import Array, Buffer, Floats, Tensor
from lockstep._devices import DeviceOptions
from lockstep._plans import Plan, check_result

_Step: TypeAlias = SupportsIndex | Literal["on", "off"] | None


class StereoOptions(DeviceOptions, total=False):
    """The keywords of `stereo` and `StereoPlan`."""

    method: Literal["sad"] | None
    disparities: SupportsIndex | None
    min_disparity: SupportsIndex | None
    window: SupportsIndex | None
    raw: bool | None
    prefilter: _Step
    subpixel: bool | Literal["on", "off"] | None
    texture: _Step
    uniqueness: _Step
    left_right: _Step
    speckle: _Step
    speckle_range: SupportsIndex | None
    fill: bool | None
    channel_axis: SupportsIndex | Literal["auto"] | None


@overload
def stereo(
    left: Buffer,
    right: Array,
    *,
    out: Array = None,
    check: bool = False,
    **options: Unpack[StereoOptions],
) -> Floats: ...
@overload
def stereo(
    left: Tensor,
    right: Array,
    *,
    out: Array = None,
    check: bool = False,
    **options: Unpack[StereoOptions],
) -> Tensor: ...
def stereo(
    left: Array,
    right: Array,
    *,
    out: Array = None,
    check: bool = False,
    **options: Unpack[StereoOptions],
) -> Array:
    """The disparity d of each pixel of a rectified pair: left (x, y) matches right (x - d, y).

    Args:
        left, right: uint8 or uint16, with any strides. Grey (..., H, W), or RGB or RGBA
            (..., H, W, C). Leading axes are a batch. For BGR or BGRA, pass image[..., 2::-1].
        out: A float32 array for the result.
        check: Compare with the slow, serial reference, and raise RuntimeError if it differs.
        disparities: How many to try. The default is a quarter of the width, rounded up to 16.
        min_disparity: The first one (0). It may be negative.
        method: "sad", the sum of absolute differences over a window.
        window: Its side: odd, from 3 to 31. The default is 7 to 15, by the image's size.
        raw: The textbook method: the next six steps are off unless given. Each also takes False
            for off, and True for the default in brackets.
        prefilter: Match local contrast, clipped to this many levels (3).
        subpixel: Refine to a sixteenth of a pixel (True).
        texture: Drop windows whose mean step is under this percentage of a level (10).
        uniqueness: Drop matches with a rival within this percentage of their cost (5).
        left_right: Drop matches more than this many pixels from the right view's (1).
        speckle: Drop connected regions of at most this many pixels (80).
        speckle_range: Neighbours within this much disparity are connected (1).
        fill: Give each hole the smaller of its nearest valid neighbours in the row.
        channel_axis: Where the colour channels are: -3 for (C, H, W), or None for grey. "auto"
            takes the last of three or more axes, if it is no longer than 4.
        device: "auto", "cpu", "reference", "cuda[:N]" or "opencl[:N]". The default is
            $LOCKSTEP_DEVICE, else "auto". A named device is used, or the call fails.
        variant: "tuned", or "basic" for the plain kernels.
        threads: How many host threads to use. The default is all.

    Returns:
        float32 (..., H, W) in pixels, NaN where there is no answer, and bit-identical on every
        device. It is `out`, or the same kind of array as `left`, on its device. On a GPU the work
        is queued on the current stream.

    Raises:
        ValueError: An array or option is not valid.
        MemoryError: Host or device memory ran out.
        RuntimeError: The device is not available, or failed.
    """
    result = _core.call("stereo", options, out, left, right)
    if check:
        check_result("stereo", options, result, left, right)
    return result


class StereoPlan(Plan):
    """`stereo` for images of one type and size, prepared once on a device that it keeps.

    It can be pickled, and called from several threads at once.

    Args:
        like: An image or batch with that type and size, in the memory that runs will use.
        runs: How many pairs to expect, for "auto" to weigh against starting a GPU.
        **options: As for `stereo`, but for `out` and `check`, which each call takes.
    """

    _operation = "stereo"

    def __init__(self, like: Array, *, runs: int = 1000, **options: Unpack[StereoOptions]) -> None:
        super().__init__(like, runs, options)

    @overload
    def __call__(
        self, left: Buffer, right: Array, *, out: Array = None, check: bool = False
    ) -> Floats: ...
    @overload
    def __call__(
        self, left: Tensor, right: Array, *, out: Array = None, check: bool = False
    ) -> Tensor: ...
    def __call__(
        self, left: Array, right: Array, *, out: Array = None, check: bool = False
    ) -> Array:
        """Matches a pair, or a batch of any length, as `stereo` does."""
        result = _core.plan_run(self._plan, out, left, right)
        if check:
            check_result("stereo", self._keywords, result, left, right)
        return result
