"""SigMF recordings."""

import json
import tarfile
from pathlib import Path

import numpy as np
import pytest
from recordings import assert_close, refusal, signal, stored, values
from support import lockstep


def record(data, captures=(), **fields):
    def core(keys):
        return {f"core:{key}": value for key, value in keys.items()}

    meta = {"global": core({"datatype": "ri8", **fields}), "captures": list(map(core, captures))}
    Path("in.sigmf-meta").write_text(json.dumps(meta, indent=1))
    Path("in.sigmf-data").write_bytes(bytes(data))
    return "in.sigmf-meta"


@pytest.mark.parametrize("kind", ["i8", "u8", "i16", "u16", "i32", "u32", "f32", "f64"])
def test_every_datatype(kind):
    size = int(kind[1:]) // 8
    for order, suffix in [("<", "_le"), (">", "_be")] if size > 1 else [("|", "")]:
        numbers = stored(f"{order}{kind[0]}{size}", (101, 2, 2))
        name = record(numbers.tobytes(), datatype=f"c{kind}{suffix}", num_channels=2)
        assert_close(signal("convert", name, "--channel", 1)[0], values(numbers[:, 1], iq=True))
        name = record(numbers.tobytes(), datatype=f"r{kind}{suffix}")
        assert_close(signal("convert", name)[0], values(numbers.ravel()))


@pytest.mark.parametrize("name", ["in.sigmf-meta", "in.sigmf-data", "in", "in."])
def test_either_file_or_the_stem(name):
    record(64, [{"sample_start": 0, "frequency": 915e6}], datatype="cu8", sample_rate=2.5e6)
    _, report = signal("convert", name)
    assert (report["format"], report["rate_hz"], report["center_hz"]) == ("cu8", 2.5e6, 915e6)
    assert set(report["origins"].values()) == {"metadata"}
    _, report = signal("convert", name, "--format", "cs16", "--rate", "1k", "--center", "0")
    assert (report["samples"], report["rate_hz"], report["center_hz"]) == (16, 1000, 0)
    assert set(report["origins"].values()) == {"option"}


def test_a_missing_rate_and_a_centre_that_changes():
    captures = [{"sample_start": 9 * i, "frequency": f} for i, f in enumerate([1e8, 1e8, 2e8])]
    _, report = signal("spectrum", record(4096, captures, datatype="ci8"))
    assert (report["rate_hz"], report["center_hz"]) == (None, 1e8)
    assert "from 100000000 Hz to 200000000 Hz at capture 3" in report["warnings"][0]


@pytest.mark.parametrize("offset", [0, 10**15])
def test_a_dataset_with_headers_and_a_trailer(offset):
    numbers = stored("<i2", 1_000_000)
    starts, headers = [0, 7, 200_000, 200_000, 300_001, 999_999], [5, 3, 4, 1, 0, 70_000]
    parts = np.split(numbers, starts[1:])
    captures = [
        {"sample_start": offset + start, "header_bytes": header}
        for start, header in zip(starts, headers, strict=True)
    ]
    name = record(0, captures, datatype="ri16_le", dataset="a.dat", trailing_bytes=9, offset=offset)
    blocks = [b"h" * header + part.tobytes() for header, part in zip(headers, parts, strict=True)]
    Path("a.dat").write_bytes(b"".join(blocks) + b"t" * 9)
    np.testing.assert_array_equal(signal("convert", name)[0], values(numbers))
    np.testing.assert_array_equal(signal("convert", name, "--skip", 20)[0], values(numbers[10:]))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"datatype": None}, "core:datatype"),
        ({"datatype": "cf16_le"}, "cf16_le"),
        ({"sample_rate": "1e6"}, "core:sample_rate must be a number"),
        ({"sample_rate": -1}, "negative"),
        ({"num_channels": 1.5}, "core:num_channels is 1.5"),
        ({"trailing_bytes": 65}, "too short"),
        ({"dataset": "../a.dat"}, "in the same folder"),
        ({"dataset": "absent.dat"}, "absent.dat: cannot read"),
        ({"dataset": "absent.dat", "metadata_only": True}, "no samples"),
        ({"captures": [{"sample_start": s, "header_bytes": 1} for s in (9, 3)]}, "out of order"),
    ],
)
def test_bad_metadata(fields, message):
    text = refusal(record(64, **fields))
    assert "in.sigmf-meta: " in text
    assert message in text


def test_text_that_is_not_quite_json():
    meta = Path(record(64))
    meta.write_text("\ufeff" + meta.read_text(), newline="\r\n")
    assert signal("convert", meta)[1]["samples"] == 64
    meta.write_text(meta.read_text().replace('"ri8"', "ri8"))
    assert "in.sigmf-meta:3: " in refusal(meta)


def test_extensions_in_capitals():
    record(64)
    for name in ("in.sigmf-meta", "in.sigmf-data"):
        Path(name).rename(name.upper())
    for name in ("IN.SIGMF-META", "IN.SIGMF-DATA"):
        assert signal("convert", name)[1]["samples"] == 64


def pack(*members, form=tarfile.PAX_FORMAT):
    """Each member is a copy of the file of its extension."""
    with tarfile.open("in.sigmf", "w", format=form) as archive:
        for member in members:
            archive.add("in" + Path(member).suffix, member)
    return "in.sigmf"


@pytest.mark.parametrize("form", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT])
def test_an_archive_is_read_in_place(form):
    numbers, stem = stored("<i2", 500_002), "\u00e9t\u00e9 [1]/" + "long" * 40
    captures = [{"sample_start": 0, "frequency": 1e8, "header_bytes": 3}]
    record(b"hhh" + numbers.tobytes() + b"t", captures, datatype="ci16_le", trailing_bytes=1)
    for order in (1, -1):
        members = [f"{stem}.sigmf-data", "._a.sigmf-meta", f"{stem}.sigmf-meta"][::order]
        found, report = signal("convert", pack(*members, form=form))
        np.testing.assert_array_equal(found, values(numbers, iq=True))
        assert (report["container"], report["center_hz"], report["warnings"]) == ("SigMF", 1e8, [])


def test_archives_that_are_refused():
    record(100_000)
    assert "in.sigmf: it holds no *.sigmf-meta" in refusal(pack("a.sigmf-data"))
    assert "holds no a.sigmf-data" in refusal(pack("a.sigmf-meta", "ba.sigmf-data"))
    assert "both a.sigmf-meta and b.sigmf-meta" in refusal(pack("a.sigmf-meta", "b.sigmf-meta"))
    archive = Path(pack("a.sigmf-meta", "a.sigmf-data"))
    lockstep("convert", archive, "-o", archive, "--out-format", "raw", status=2)
    for damaged in (archive.read_bytes()[:50_000], b"text" * 500):
        archive.write_bytes(damaged)
        assert "not a whole, plain tar" in refusal(archive)


def test_no_file_of_a_recording_is_overwritten():
    record(64, dataset="a.f32")
    Path("a.f32").write_bytes(bytes(64))
    for output in ("a.f32", "in.sigmf-meta"):
        result = lockstep("convert", "in", "-o", output, "--out-format", "raw", status=2)
        assert "would overwrite the input" in result.stderr
