"""Stand-ins for array frameworks, each of which offers a NumPy array in only one way."""

import ctypes
from ctypes import POINTER, PYFUNCTYPE, c_char_p, c_int, c_int32, c_uint32, c_void_p, py_object


def python_api(name, result, *arguments):
    return PYFUNCTYPE(result, *arguments)((name, ctypes.pythonapi))


new_capsule = python_api("PyCapsule_New", py_object, c_void_p, c_char_p, c_void_p)
open_capsule = python_api("PyCapsule_GetPointer", c_void_p, py_object, c_char_p)
rename_capsule = python_api("PyCapsule_SetName", c_int, py_object, c_char_p)
VERSIONED, USED, EXCHANGE = (
    b"dltensor_versioned",
    b"used_dltensor_versioned",
    b"dlpack_exchange_api",
)
DEVICE_OFFSET = 40  # in a DLManagedTensorVersioned


class Exported:
    """DLPack 1, claiming to be on any device. It notes the streams that it is asked to order."""

    def __init__(self, array, device=(1, 0), major=1):
        self.array, self.device, self.major, self.streams = array, device, major, []

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, *, stream=None, max_version, dl_device=None, copy=None):
        self.streams.append(stream)
        capsule = self.array.__dlpack__(max_version=max_version)
        address = open_capsule(capsule, VERSIONED)
        c_uint32.from_address(address).value = self.major
        (c_int32 * 2).from_address(address + DEVICE_OFFSET)[:] = self.device
        return capsule


class Legacy:
    """DLPack from before version 1."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


@PYFUNCTYPE(c_int, py_object, POINTER(c_void_p))
def export(array, managed):
    capsule = array.__dlpack__(stream=-1, max_version=(1, 3))
    managed[0] = open_capsule(capsule, VERSIONED)
    return rename_capsule(capsule, USED)


@PYFUNCTYPE(c_int, c_int32, c_int32, POINTER(c_void_p))
def current_stream(device_type, index, stream):
    stream[0] = Exchanged.current_streams[device_type, index] if Exchanged.current_streams else None
    return 0


class Table(ctypes.Structure):
    _fields_ = (("version", c_uint32 * 2), ("older", c_void_p), ("functions", c_void_p * 5))


functions = (None, ctypes.cast(export, c_void_p), None, None, ctypes.cast(current_stream, c_void_p))
table = Table((1, 3), None, functions)
future_table = Table((2, 0), ctypes.addressof(table))


class Exchanged(Exported):
    """The C exchange table, behind one of a later major version."""

    current_streams = None
    __dlpack_c_exchange_api__ = new_capsule(ctypes.addressof(future_table), EXCHANGE, None)
