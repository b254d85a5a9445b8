"""Stereo matching."""

from typing import Any, Literal, SupportsIndex, TypeAlias, Unpack, overload

from lockstep import _core
from lockstep._arrays import Array, Buffer, Floats, Tensor
from lockstep._devices import DeviceOptions
from lockstep._plans import Plan, check_result

_Switch: TypeAlias = bool | Literal["on", "off"] | None
_Step: TypeAlias = SupportsIndex | Literal["on", "off"] | None


class StereoOptions(DeviceOptions, total=False):
    """The keywords of `stereo` and `StereoPlan` that leave the type of the result as it is."""

    method: Literal["sad", "sgm"] | None
    disparities: SupportsIndex | None
    min_disparity: SupportsIndex | None
    window: SupportsIndex | None
    paths: SupportsIndex | None
    p1: SupportsIndex | None
    p2: SupportsIndex | None
    raw: bool | None
    prefilter: _Step
    subpixel: _Switch
    texture: _Step
    uniqueness: _Step
    left_right: _Step
    median: _Switch
    speckle: _Step
    speckle_range: SupportsIndex | None
    fill: bool | None
    mask: Array
    channel_axis: SupportsIndex | Literal["auto"] | None


def _operation_for(mask: Array) -> str:
    return "stereo" if mask is None else "masked_stereo"


def _inputs(left: Array, right: Array, mask: Array) -> tuple[Array, ...]:
    return (left, right) if mask is None else (left, right, mask)


@overload
def stereo(
    left: Buffer,
    right: Array,
    *,
    confidence: Literal[False] | None = None,
    out: Array = None,
    check: bool = False,
    **options: Unpack[StereoOptions],
) -> Floats: ...
@overload
def stereo(
    left: Buffer,
    right: Array,
    *,
    confidence: Literal[True],
    out: Array = None,
    check: bool = False,
    **options: Unpack[StereoOptions],
) -> tuple[Floats, Floats]: ...
@overload
def stereo(
    left: Tensor,
    right: Array,
    *,
    confidence: Literal[False] | None = None,
    out: Array = None,
    check: bool = False,
    **options: Unpack[StereoOptions],
) -> Tensor: ...
@overload
def stereo(
    left: Tensor,
    right: Array,
    *,
    confidence: Literal[True],
    out: Array = None,
    check: bool = False,
    **options: Unpack[StereoOptions],
) -> tuple[Tensor, Tensor]: ...
@overload
def stereo(
    left: Array,
    right: Array,
    *,
    confidence: bool | None,
    out: Array = None,
    check: bool = False,
    **options: Unpack[StereoOptions],
) -> Array: ...
def stereo(
    left: Array,
    right: Array,
    *,
    confidence: bool | None = None,
    out: Array = None,
    check: bool = False,
    **options: Unpack[StereoOptions],
) -> Array:
    """The disparity d of each pixel of a rectified pair: left (x, y) matches right (x - d, y).

    Args:
        left, right: uint8 or uint16, with any strides. Grey (..., H, W), or RGB or RGBA
            (..., H, W, C). Leading axes are a batch. For BGR or BGRA, pass image[..., 2::-1].
        mask: bool or uint8, (..., H, W) or one (H, W) for a whole batch. Left pixels where it is 0
            take no part in the matching, and stay NaN.
        confidence: Also return how far each match stands out from its best rival, from 0 to 1. It
            is 0 where there is no answer, or the answer was filled in.
        out: A float32 array for the result, or with `confidence` a tuple of two.
        check: Compare with the slow, serial reference, and raise RuntimeError if it differs.
        disparities: How many to try. The default is a quarter of the width, rounded up to 16.
        min_disparity: The first one (0). It may be negative.
        method: "sad", the sum of absolute differences over a window, or "sgm", semi-global
            matching, which is slower and leaves fewer holes on plain surfaces. The default
            is "sad".
        window: For "sad", its side: odd, from 3 to 31. The default is 7 to 15, by the image's size.
        paths: For "sgm", in how many directions costs are summed: 4 (the default) or 8.
        p1: For "sgm", the penalty for a step of one disparity along a path.
        p2: The same for a larger step: from `p1` to 200. `StereoPlan.options` shows their defaults.
        raw: The textbook method: the next seven steps are off unless given. Each also takes False
            for off, and True for the default in brackets.
        prefilter: For "sad", match local contrast, clipped to this many levels (3).
        subpixel: Refine to a sixteenth of a pixel (True).
        texture: For "sad", drop windows whose mean step is under this percentage of a level (10).
        uniqueness: Drop matches with a rival within this percentage of their cost (5).
        left_right: Drop matches more than this many pixels from the right view's (1).
        median: Take the median of 3x3 disparities (True for "sgm", False for "sad").
        speckle: Drop connected regions of at most this many pixels (80).
        speckle_range: Neighbours within this much disparity are connected (1).
        fill: Close holes from the surface behind, keeping to the left image's edges.
        channel_axis: Where the colour channels are: -3 for (C, H, W), or None for grey. "auto"
            takes the last of three or more axes, if it is no longer than 4.
        device: "auto", "cpu", "reference", "cuda[:N]" or "opencl[:N]". The default is
            $LOCKSTEP_DEVICE, else "auto". A named device is used, or the call fails.
        variant: "tuned", or "basic" for the plain kernels.
        threads: How many host threads to use. The default is all.

    Returns:
        float32 (..., H, W) in pixels, NaN where there is no answer, and bit-identical on every
        device. It is `out`, or the same kind of array as `left`, on its device. On a GPU the work
        is queued on the current stream. With `confidence`, a tuple of it and a second such array.

    Raises:
        ValueError: An array or option is not valid.
        MemoryError: Host or device memory ran out.
        RuntimeError: The device is not available, or failed.
    """
    mask = options.pop("mask", None)
    operation, inputs = _operation_for(mask), _inputs(left, right, mask)
    keywords = options if confidence is None else {**options, "confidence": confidence}
    result = _core.call(operation, keywords, out, *inputs)
    if check:
        check_result(operation, keywords, result, *inputs)
    return result


class StereoPlan(Plan):
    """`stereo` for images of one type and size, prepared once on a device that it keeps.

    It can be pickled, and called from several threads at once.

    Args:
        like: An image or batch with that type and size, in the memory that runs will use.
        runs: How many pairs to expect, for "auto" to weigh against starting a GPU.
        mask: As for `stereo`. It is not copied, and serves each call that brings no other.
        confidence, **options: As for `stereo`, but for `out` and `check`, which each call takes.
    """

    def __init__(
        self,
        like: Array,
        *,
        runs: int = 1000,
        confidence: bool | None = None,
        **options: Unpack[StereoOptions],
    ) -> None:
        self._keep(options.pop("mask", None))
        keywords = options if confidence is None else {**options, "confidence": confidence}
        super().__init__(like, runs, keywords)

    def _keep(self, mask: Array) -> None:
        self._mask, self._operation = mask, _operation_for(mask)

    def __getstate__(self) -> tuple[Any, ...]:
        return *super().__getstate__(), self._mask

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._keep(state[-1])
        super().__setstate__(state[:-1])

    def __call__(
        self,
        left: Array,
        right: Array,
        *,
        mask: Array = None,
        out: Array = None,
        check: bool = False,
    ) -> Array:
        """Matches a pair, or a batch of any length, as `stereo` does."""
        if mask is not None and self._mask is None:
            raise ValueError("only a plan that was made with a mask takes one")
        inputs = _inputs(left, right, self._mask if mask is None else mask)
        result = _core.plan_run(self._plan, out, *inputs)
        if check:
            check_result(self._operation, self._keywords, result, *inputs)
        return result
