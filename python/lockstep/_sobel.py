"""Sobel gradients."""

from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeAlias, Unpack

from lockstep import _core
from lockstep._arrays import Array
from lockstep._devices import DeviceOptions
from lockstep._plans import Plan, check_result

_Output: TypeAlias = Literal["magnitude", "dx", "dy", "angle", "mask"]


class SobelOptions(DeviceOptions, total=False):
    """The keywords of `sobel` and `SobelPlan`."""

    output: _Output | tuple[_Output, ...] | list[_Output] | None
    size: SupportsIndex | None
    scharr: bool | None
    norm: Literal["l2", "l1"] | None
    border: Literal["mirror", "reflect", "replicate", "zero", "valid"] | None
    threshold: SupportsFloat | None
    saturate: bool | None
    channel_axis: SupportsIndex | Literal["auto"] | None


def sobel(
    image: Array, *, out: Array = None, check: bool = False, **options: Unpack[SobelOptions]
) -> Array:
    """The gradient of an image: any of its outputs, from one pass.

    Args:
        image: uint8, uint16 or float32, with any strides. Grey (..., H, W), or RGB or RGBA
            (..., H, W, C). Leading axes are a batch. For BGR or BGRA, pass image[..., 2::-1].
        output: "magnitude" (the default), "dx", "dy", "angle" or "mask", or a tuple of them.
        out: An array for the result, or a tuple of them as `output` is.
        check: Compare with the slow, serial reference, and raise RuntimeError if it differs.
        threshold: Makes the magnitude a mask, 255 above this and else 0. For both, name both.
        size: The window's side: 3 (the default), 5 or 7.
        scharr: Scharr's 3x3 weights, which give truer angles.
        norm: "l2", the root of dx**2 + dy**2, which for integers is rounded to nearest, or "l1".
        border: What lies beyond the edge: "mirror" (the default, and OpenCV's), "reflect"
            (SciPy's), "replicate", "zero", or "valid" for a result that is size - 1 smaller.
        saturate: Give dx, dy and the magnitude as uint8: min(abs(value), 255).
        channel_axis: Where the colour channels are: -3 for (C, H, W), or None for grey. "auto"
            takes the last of three or more axes, if it is no longer than 4.
        device: "auto", "cpu", "reference", "cuda[:N]" or "opencl[:N]". The default is
            $LOCKSTEP_DEVICE, else "auto". A named device is used, or the call fails.
        variant: "tuned", or "basic" for the plain kernels.
        threads: How many host threads to use. The default is all.

    Returns:
        An array (..., H, W), or a tuple of them in the order of `output`: the same kind as `image`,
        on its device, and bit-identical on every device. dx, dy and the magnitude are unscaled, in
        a type that holds them: int16 for uint8, int32 for uint16 or at size 7, and float32 for
        float32. The angle is float32 atan2(dy, dx), with y downwards, and the mask uint8. On a GPU
        the work is queued on the current stream.

    Raises:
        ValueError: An array or option is not valid.
        MemoryError: Host or device memory ran out.
        RuntimeError: The device is not available, or failed.
    """
    result = _core.call("sobel", options, out, image)
    if check:
        check_result("sobel", options, result, image)
    return result


class SobelPlan(Plan):
    """`sobel` for images of one type and size, prepared once on a device that it keeps.

    It can be pickled, and called from several threads at once.

    Args:
        like: An image or batch with that type and size, in the memory that runs will use.
        runs: How many images to expect, for "auto" to weigh against starting a GPU.
        **options: As for `sobel`, but for `out` and `check`, which each call takes.
    """

    _operation = "sobel"

    def __init__(self, like: Array, *, runs: int = 1000, **options: Unpack[SobelOptions]) -> None:
        super().__init__(like, runs, options)

    def __call__(self, image: Array, *, out: Array = None, check: bool = False) -> Array:
        """Filters an image, or a batch of any length, as `sobel` does."""
        result = _core.plan_run(self._plan, out, image)
        if check:
            check_result("sobel", self._keywords, result, image)
        return result

    @property
    def options(self) -> dict[str, Any]:
        """Keywords that would give the same results, with each default filled in."""
        given = {name: self._keywords.get(name) for name in ("output", "threshold")}
        return {**super().options, **given, "output": given["output"] or "magnitude"}
