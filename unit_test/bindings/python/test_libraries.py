"""PyTorch and JAX on the CPU. on_gpu.py has the arrays on a GPU."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch
import weft
from arrays import FLOATS, TYPES, values

CALLS = [
    lambda a: weft.matmul(a, a[0]),
    lambda a: weft.multiply(a, 3),
    lambda a: weft.max(weft.absolute(a), axis=(0, 2)),
    lambda a: weft.sum(a[:0], axis=0),
    lambda a: weft.vecdot(a[0, 0], a[0, 1]),
]
SOLVERS = [
    lambda a: weft.linalg.solve(a, a[0, 0], return_info=True),
    lambda a: weft.linalg.svd(a[..., :2]),
    lambda a: weft.linalg.lstsq(a[..., :2], a),
    weft.linalg.eigh,
    weft.linalg.slogdet,
]


@pytest.mark.parametrize(
    "kind, convert", [(torch.Tensor, torch.from_numpy), (jax.Array, jnp.asarray)]
)
@pytest.mark.parametrize("dtype", [t for t in TYPES if t not in ("uint16", "uint32", "uint64")])
def test_results_are_of_the_inputs_kind_with_the_same_bits(kind, convert, dtype):
    a = values(np.random.default_rng(0), (4, 3, 3), dtype)
    with jax.enable_x64():
        for call in CALLS + (SOLVERS if dtype in FLOATS else []):
            results = [x if isinstance(x, tuple) else (x,) for x in (call(convert(a)), call(a))]
            for got, expected in zip(*results, strict=True):
                assert isinstance(got, kind)
                np.testing.assert_array_equal(np.asarray(got), np.asarray(expected), strict=True)


def test_bfloat16_goes_in_and_comes_back():
    for a in (torch.tensor([[1, 2], [3, 4]]).bfloat16(), jnp.array([[1, 2], [3, 4]], jnp.bfloat16)):
        result = weft.add(weft.matmul(a, a), 0.5)
        assert result.dtype == a.dtype and result.tolist() == [[7.5, 10.5], [15.5, 22.5]]


def test_a_tensor_is_written_in_place_and_may_be_mixed_with_numpy():
    whole = torch.zeros(2, 4, dtype=torch.float64)
    weft.matmul(np.eye(2), torch.ones(2, 2), out=whole[:, ::2], alpha=torch.tensor(3.0))
    assert whole.tolist() == [[3, 0, 3, 0]] * 2
    assert weft.matmul(torch.ones(2), torch.ones(2), dtype=torch.float64).dtype == torch.float64
    operator = weft.sparse.Operator((torch.ones(1, 2, 2), torch.tensor([0]), [0, 1]), (2, 2))
    assert torch.equal(operator @ torch.ones(2), torch.full((2,), 2.0))


def test_lazily_conjugated_and_negated_tensors_have_their_own_values():
    z = torch.tensor([1 + 2j, 3 - 4j])
    assert weft.sum(z.conj()) == 4 + 2j and weft.sum(z.conj().imag) == 2
    weft.add(z, 1j, out=z.conj())
    assert z.tolist() == [1 - 3j, 3 + 3j]
    with pytest.raises(ValueError, match="negated"):
        weft.sqrt(torch.ones(2), out=z.conj().imag)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # from inside PyTorch
def test_no_gradient_is_lost_or_spoilt_silently():
    weight, x = torch.ones(2, requires_grad=True), torch.ones(2)
    with pytest.raises(ValueError, match="gradient"):
        weft.sum(weight)
    with pytest.raises(ValueError, match="gradient"):
        weft.matmul(x, x, alpha=weight[0])
    with torch.autograd.forward_ad.dual_level(), pytest.raises(ValueError, match="gradient"):
        weft.sin(torch.autograd.forward_ad.make_dual(x, x))
    with torch.no_grad():
        assert weft.sum(weight) == 2
    loss = (weight * x).sum()
    weft.add(x, x, out=x)
    with pytest.raises(RuntimeError, match="modified by an inplace"):
        loss.backward()
    for transform in (jax.grad, jax.jit):
        with pytest.raises(TypeError):
            transform(weft.sum)(jnp.ones(2))


def test_what_cannot_be_done_says_why():
    with pytest.raises(ValueError, match="JAX array"):
        weft.sqrt(np.ones(2, np.float32), out=jnp.ones(2))
    with pytest.raises(ValueError, match="from torch on the CPU, and another from jax"):
        weft.add(torch.ones(2), jnp.ones(2))
    with pytest.raises(TypeError, match="meta"):
        weft.sum(torch.ones(2, device="meta"))
    with pytest.raises(TypeError, match="layout"):
        weft.sum(torch.ones(2).to_sparse())
