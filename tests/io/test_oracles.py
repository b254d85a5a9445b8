"""Compares the file formats with Pillow, tifffile and NumPy, through the shared library."""

import ctypes
import os
import struct
import threading
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from matrix_files import Array
from PIL import Image, ImageOps

TYPES = [None, np.uint8, np.uint16, np.float32]
WRITTEN_TYPES = [*TYPES, np.int16, np.int32]
SHAPE = (45, 67)


class Library:
    def __init__(self, path):
        self.c = ctypes.CDLL(str(path))
        self.c.lk_error_message.restype = ctypes.c_char_p

    def call(self, name, path, array, *rest, first=()):
        if getattr(self.c, name)(*first, os.fsencode(path), ctypes.byref(array), *rest):
            raise OSError(self.c.lk_error_message().decode())

    def read(self, path, function="lk_image_read"):
        image = Array()
        self.call(function, path, image)
        pixels = np.empty(image.shape[: image.rank], TYPES[image.type])
        ctypes.memmove(pixels.ctypes.data, image.data, pixels.nbytes)
        ctypes.CDLL(None).free(ctypes.c_void_p(image.data))
        return pixels

    def write(self, path, values, *rest, function="lk_image_write"):
        kind = WRITTEN_TYPES.index(values.dtype.type)
        array = Array(values.ctypes.data, kind, values.ndim, values.shape, values.strides)
        self.call(function, path, array, *rest, first=[None])


@pytest.fixture(scope="module")
def io():
    return Library(Path(os.environ.get("LOCKSTEP_BUILD", "build")) / "liblockstep_io.so")


@pytest.fixture
def path(tmp_path, capfd):
    yield tmp_path / "image"
    assert capfd.readouterr() == ("", "")


def noise(shape, dtype, top=None):
    random = np.random.default_rng(1)
    if np.dtype(dtype).kind == "f":
        return random.normal(0, 100, shape).astype(dtype)
    return random.integers(0, top or np.iinfo(dtype).max, shape, endpoint=True).astype(dtype)


def assert_same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


def assert_grey_of(found, samples):
    if samples.ndim == 2 or samples.shape[2] < 3:
        assert_same(found, np.atleast_3d(samples)[..., 0])
        return
    # Half a step of rounding, and the error of 16-bit weights.
    bound = (samples.dtype.kind != "f") / 2 + 1.2e-5 * float(np.abs(samples).max())
    assert found.dtype == samples.dtype
    np.testing.assert_allclose(found, samples[..., :3] @ [0.299, 0.587, 0.114], 0, bound)


def assert_reads_as(io, path, samples):
    assert_grey_of(io.read(path), samples)
    colour = samples.ndim == 3 and samples.shape[2] >= 3
    expected = samples[..., :3] if colour else io.read(path)
    assert_same(io.read(path, "lk_image_read_colour"), expected)


def assert_matches_pillow(io, path):
    found, tolerance = io.read(path), 0
    with Image.open(path) as stored:
        image = ImageOps.exif_transpose(stored)
    if image.mode[0] in "IF":
        assert_same(found, np.asarray(image).astype(np.float32 if image.mode == "F" else np.uint16))
        return
    if found.dtype == np.uint16:  # Pillow keeps only the top byte of 16-bit colour.
        found, tolerance = found >> 8, 1
    expected = np.asarray(image.convert("RGBA").convert("L"), int)
    np.testing.assert_allclose(found, expected, 0, tolerance, err_msg=str(path))
    if not tolerance:
        colours = np.atleast_3d(io.read(path, "lk_image_read_colour"))
        assert (colours == np.asarray(image.convert("RGBA"))[..., :3]).all(), path


@pytest.mark.parametrize(
    ("kind", "modes", "options"),
    [
        ("PNG", "1 L LA P RGB RGBA I;16", {}),
        ("PPM", "1 L RGB I;16 F", {}),
        ("JPEG", "L RGB CMYK", {"subsampling": "4:2:0"}),
        ("JPEG", "L RGB CMYK", {"subsampling": "4:2:2", "progressive": True}),
        ("JPEG", "RGB", {"subsampling": "4:4:4", "restart_marker_blocks": 3}),
        ("TIFF", "1 L LA P RGB RGBA I;16 F", {}),
        ("TIFF", "1 L P RGB I;16 F", {"compression": "tiff_lzw"}),
        ("TIFF", "L RGB YCbCr", {"compression": "jpeg"}),
        ("TIFF", "1", {"compression": "group4"}),
    ],
)
def test_files_saved_by_pillow(io, path, kind, modes, options):
    for mode in modes.split():
        samples = noise(SHAPE, np.uint16) if mode == "I;16" else noise((*SHAPE, 3), np.uint8)
        Image.fromarray(samples).convert(mode).save(path, kind, **options)
        assert_matches_pillow(io, path)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(io, path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(noise((*SHAPE, 3), np.uint8)).save(path, "JPEG", exif=exif)
    assert_matches_pillow(io, path)


@pytest.mark.parametrize("dtype", ["u1", "u2", "f2", "f4", "f8", "i2", "u4"])
@pytest.mark.parametrize("layout", ["grey", "contig", "separate"])
@pytest.mark.parametrize(
    "options",
    [
        {"rowsperstrip": 7, "byteorder": ">"},
        {"tile": (16, 32), "bigtiff": True},
        {"tile": (48, 16), "compression": "zlib", "byteorder": ">"},
    ],
)
def test_files_saved_by_tifffile(io, path, dtype, layout, options):
    samples = noise(SHAPE if layout == "grey" else (*SHAPE, 3), dtype, 65535 * (dtype == "u4"))
    stored = np.moveaxis(samples, 2, 0) if layout == "separate" else samples
    colour = {} if layout == "grey" else {"photometric": "rgb", "planarconfig": layout}
    tifffile.imwrite(path, stored, **colour, **options)
    read_as = "f4" if dtype[0] == "f" else "u1" if dtype == "u1" else "u2"
    assert_reads_as(io, path, samples.astype(read_as))


def test_tiff_with_its_directory_first_is_refused_when_cut(io, path):
    tifffile.imwrite(path, noise(SHAPE, "u2"), compression="zlib", predictor=True)
    assert_same(io.read(path), noise(SHAPE, "u2"))
    os.truncate(path, path.stat().st_size - 1)
    with pytest.raises(OSError, match="image: the file is cut short: strip 1 of 1 is missing"):
        io.read(path)


@pytest.mark.parametrize(
    ("dtype", "top", "read_as"),
    [("b1", 1, "u1"), ("u1", 255, "u1"), ("i1", 127, "u1"), ("u2", 255, "u2"), ("i2", 32767, "u2")]
    + [(code, 255, "u2") for code in ("i2", "i4", "i8", "u4", "u8")]
    + [(code, 65535, "u2") for code in ("u2", "i4", "i8", "u4", "u8")]
    + [(code, None, "f4") for code in ("f2", "f4", "f8")],
)
@pytest.mark.parametrize("channels", [(), (1,), (3,), (4,)])
def test_files_saved_by_numpy(io, path, dtype, top, read_as, channels):
    samples = noise(SHAPE + channels, dtype, top)
    for endian, order, version in [("<", "C", 1), (">", "C", 2), ("<", "F", 3), (">", "F", 1)]:
        with path.open("wb") as file:
            np.lib.format.write_array(file, samples.astype(endian + dtype, order), (version, 0))
        assert_reads_as(io, path, samples.astype(read_as))


@pytest.mark.parametrize("size", [4096, 12288])
def test_a_jpeg_may_be_padded_with_zeros_only(io, path, size):
    Image.fromarray(noise(SHAPE, "u1", 255)).save(path, "JPEG")
    whole, expected = path.read_bytes(), io.read(path)
    length = size - len(whole)  # so that the last marker crosses the end of libjpeg's buffer
    for more in range(length, length + 3):
        path.write_bytes(whole[:-2] + bytes(more) + whole[-2:])
        assert np.array_equal(io.read(path), expected)
    path.write_bytes(whole[:-2] + bytes(length) + b"\1" + whole[-2:])
    with pytest.raises(OSError, match="extraneous bytes"):
        io.read(path)


def test_every_half_float(io, tmp_path):
    halves = np.arange(65536, dtype="u2").view("f2").reshape(256, 256)
    np.save(tmp_path / "a.npy", halves)
    assert_same(io.read(tmp_path / "a.npy"), halves.astype("f4"))


@pytest.mark.parametrize("dtype", TYPES[1:])
def test_equal_channels_keep_their_value(io, tmp_path, dtype):
    values = (np.arange(65536).reshape(256, 256) * (0.1 if dtype is np.float32 else 1)).astype(
        dtype
    )
    np.save(tmp_path / "a.npy", np.dstack([values] * 3))
    assert_same(io.read(tmp_path / "a.npy"), values)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "PPM"])
def test_a_pipe_reads_like_a_file(io, path, kind):
    Image.fromarray(noise((300, 200, 3), np.uint8)).save(path, kind)
    pipe = path.with_name("pipe")
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[path.read_bytes()], daemon=True).start()
    assert_same(io.read(pipe), io.read(path))


@pytest.mark.parametrize("dtype", TYPES[1:])
def test_written_files_open_elsewhere(io, path, dtype):
    values = noise((700, 803), dtype)[::-1, 2:]
    picture = path.with_suffix(".pfm" if dtype is np.float32 else ".png")
    io.write(picture, values)
    with Image.open(picture) as image:
        assert_same(np.asarray(image), values)
    for array in values, values[0], values.reshape(7, 100, 9, 89)[::2, 3:, ::-1]:
        io.write(path.with_suffix(".npy"), array)
        assert_same(np.load(path.with_suffix(".npy")), array)


@pytest.mark.parametrize("dtype", WRITTEN_TYPES[1:])
@pytest.mark.parametrize("shape", [(1, 1), (700, 803)])
def test_tiff_and_npy_hold_any_type(io, path, dtype, shape):
    values = np.random.default_rng(1).integers(-(2**31), 2**31, shape).astype(dtype)[::-1]
    for suffix, read in (".TIFF", tifffile.imread), (".npy", np.load):
        io.write(path.with_suffix(suffix), values)
        assert_same(read(path.with_suffix(suffix)), values)


def test_pgm_is_exact_and_jpeg_close(io, path):
    for dtype in np.uint16, np.uint8:
        values = noise(SHAPE, dtype)
        io.write(path.with_suffix(".pgm"), values)
        with Image.open(path.with_suffix(".pgm")) as image:
            np.testing.assert_array_equal(np.asarray(image), values)
    io.write(path.with_suffix(".jpeg"), values)
    with Image.open(path.with_suffix(".jpeg")) as image:
        assert (image.format, image.mode) == ("JPEG", "L")
        np.testing.assert_allclose(np.asarray(image, int), values, atol=12)
    with pytest.raises(OSError, match="65500"):
        io.write(path.with_suffix(".jpg"), np.zeros((1, 70000), np.uint8))


@pytest.mark.parametrize("suffix", [".png", ".tif", ".jpg", ".pgm", ".npy"])
def test_a_full_disk_is_named(io, path, suffix):
    path.with_suffix(suffix).symlink_to("/dev/full")
    with pytest.raises(OSError, match="cannot write: No space left"):
        io.write(path.with_suffix(suffix), noise(SHAPE, np.uint8))


def png_chunks(data):
    at = 8
    while at < len(data):
        (size,) = struct.unpack_from(">I", data, at)
        yield data[at + 4 : at + 8], data[at + 8 : at + 8 + size]
        at += size + 12


@pytest.mark.parametrize("shape", [(1, 1), (3000, 3001), (3, 300000), (300000, 1)])
@pytest.mark.parametrize("levels", [1, 3, 256])
def test_a_png_of_many_bands_is_one_zlib_stream(io, path, shape, levels):
    values = np.random.default_rng(1).integers(0, levels, shape, np.uint8)
    path = path.with_suffix(".png")
    io.write(path, values)
    packed = b"".join(data for kind, data in png_chunks(path.read_bytes()) if kind == b"IDAT")
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(shape[0], -1)
    assert_same(rows[:, 1:].cumsum(0, np.uint8), values)
    assert_same(io.read(path), values)


def save_png(path, width, height, packed, step=1 << 20):
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)), (b"IDAT", b"")]
    chunks += [(b"IDAT", packed[at : at + step]) for at in range(0, len(packed), step)]
    chunks += [(b"tEXt", b"Title\0late"), (b"IEND", b"")]
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + b"".join(
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
            for kind, data in chunks
        )
    )


@pytest.mark.parametrize("step", [1, 2, 3, 7, 8192, 1 << 20])
@pytest.mark.parametrize(("level", "window"), [(0, 15), (1, 9), (9, 15)])
def test_png_data_may_be_cut_anywhere(io, path, step, level, window):
    rows = np.random.default_rng(step).integers(-3, 4, (400, 501)).astype(np.uint8)
    rows[:, 0] = np.arange(400) % 5  # each filter, with many ties for Paeth's
    save_png(path, 500, 400, zlib.compress(rows.tobytes(), level, window), step)
    assert_matches_pillow(io, path)


def test_damaged_png_data_is_refused(io, path):
    packed = zlib.compress(bytes(5 * 9))
    for data, words in (
        (packed[:-1] + bytes([packed[-1] ^ 1]), "damaged"),
        (packed[:5], "cut short"),
        (zlib.compress(bytes(4 * 9)), "too few rows"),
        (zlib.compress(b"\5" * 5 * 9), "unknown filter 5"),
    ):
        save_png(path, 8, 5, data)
        with pytest.raises(OSError, match=words):
            io.read(path)


def test_colour_indices_are_linear(io, path):
    values = noise(SHAPE, np.float32).round()
    values[::3, ::5] = np.nan
    bounds = ctypes.c_double(-127), ctypes.c_double(127)
    io.write(path, values, *bounds, function="lk_image_write_colours")
    with Image.open(path) as image:
        assert_same(np.asarray(image), np.nan_to_num(values.clip(-127, 127) + 128).astype("u1"))


def test_public_images(io):
    if not os.environ.get("LOCKSTEP_TEST_DATA"):
        pytest.skip("LOCKSTEP_TEST_DATA is not set")
    data = Path(os.environ["LOCKSTEP_TEST_DATA"])
    paths = [*data.glob("images/*"), *data.glob("stereo/*/*")]
    images = [path for path in paths if path.suffix not in (".md", ".txt")]
    assert images
    for path in images:
        assert_matches_pillow(io, path)
        if path.suffix == ".tif":
            assert_same(io.read(path), tifffile.imread(path))
