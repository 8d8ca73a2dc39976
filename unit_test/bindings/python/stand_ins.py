"""As much of PyTorch, CuPy and JAX as Weft and on_gpu.py use, with arrays on the GPU simulator.

A simulated stream runs nothing until something waits for it, so a call on the wrong stream reads
zeros. These follow the libraries' documentation, and prove nothing about the libraries themselves.
"""

from types import SimpleNamespace

import numpy as np
from weft._libraries import Result
from weft._place import NUMPY
from weft._types import TYPES, code_of, numpy_type
from weft._weft import Space, from_capsule

ALLOCATORS = [Space(f"cuda,device_id={device}") for device in range(2)]
state = SimpleNamespace(device=0, streams={})


class Device:
    def __init__(self, number):
        self.id, self.outer = int(str(number).removeprefix("cuda:")), []

    def __str__(self):
        return f"cuda:{self.id}"

    def __enter__(self):
        self.outer.append(state.device)
        state.device = self.id

    def __exit__(self, *_):
        state.device = self.outer.pop()


class Stream:
    """`handle` is 0 or 2 for CUDA's two default streams."""

    def __init__(self, device=0, non_blocking=True, handle=None):
        self.device = Device(device).id
        self.space = Space(f"cuda,device_id={self.device}", *([0] if handle == 0 else []))
        self.ptr = self.cuda_stream = self.space.stream if handle is None else handle

    def __enter__(self):
        self.outer, state.streams[self.device] = state.streams[self.device], self

    def __exit__(self, *_):
        state.streams[self.device] = self.outer


state.streams = {device: Stream(device, handle=0) for device in range(2)}
Stream.ptds = Stream(handle=2)


class OnDevice:
    def __init__(self, view):
        self.view, self.shape, self.device = view, view.shape, Device(view.device)
        self.lent = Result(view).__dlpack__

    @classmethod
    def empty(cls, shape, dtype, device=None):
        number = state.device if device is None else Device(device).id
        return cls(ALLOCATORS[number].allocate(shape, code_of(dtype)))

    @classmethod
    def upload(cls, array, device=None):
        made = cls.empty(array.shape, array.dtype, device)
        made.stream().space.deep_copy(made.view, NUMPY.view(array))
        return made

    def stream(self):
        return state.streams[self.device.id]

    def cpu(self):
        array = np.empty(self.shape, numpy_type(self.view.dtype))
        self.stream().space.deep_copy(NUMPY.view(array), self.view)
        return array

    def __dlpack_device__(self):
        return 2, self.device.id

    def __dlpack__(self, *, stream=None, max_version=None):
        assert stream != 0, "DLPack forbids it"
        if (stream or 1) != (self.stream().ptr or 1):
            self.stream().space.fence()  # where a library would have `stream` wait for an event
        return self.lent(max_version=max_version)


class Tensor(OnDevice):
    is_cpu, is_cuda, requires_grad, layout = False, True, False, "strided"
    is_neg = is_conj = staticmethod(lambda: False)

    def get_device(self):
        return self.device.id


class CuPyArray(OnDevice):
    pass


class JaxArray(OnDevice):
    def __array_namespace__(self):
        return JaxArray

    @staticmethod
    def from_dlpack(result):
        taken = JaxArray(from_capsule(result.__dlpack__(), result))
        taken.lent = result.__dlpack__
        return taken


cuda = SimpleNamespace(
    is_available=lambda: True,
    device_count=lambda: 2,
    device=Device,
    Device=Device,
    Stream=Stream,
    stream=lambda stream: stream,
    current_stream=lambda: state.streams[state.device],
    get_current_stream=lambda: state.streams[state.device],
)
MODULES = {
    "torch": SimpleNamespace(
        Tensor=Tensor,
        tensor=Tensor.upload,
        empty=Tensor.empty,
        strided="strided",
        cuda=cuda,
        utils=SimpleNamespace(dlpack=SimpleNamespace(to_dlpack=lambda tensor: tensor.lent())),
        autograd=SimpleNamespace(
            graph=SimpleNamespace(increment_version=id),
            forward_ad=SimpleNamespace(unpack_dual=lambda _: SimpleNamespace(tangent=None)),
        ),
        **{row.name: row.name for row in TYPES.values()},
    ),
    "cupy": SimpleNamespace(
        ndarray=CuPyArray,
        asarray=CuPyArray.upload,
        asnumpy=CuPyArray.cpu,
        empty=CuPyArray.empty,
        cuda=cuda,
    ),
    "jax": SimpleNamespace(
        Array=JaxArray,
        device_put=JaxArray.upload,
        device_get=JaxArray.cpu,
        default_backend=lambda: "gpu",
    ),
}
