"""PyTorch's, CuPy's and JAX's arrays on a GPU. It needs only NumPy, and tests what it finds.

The status is 77 if no library has a GPU. With --stand-ins it runs on the simulator.
"""

import contextlib
import importlib
import sys
import unittest

import numpy as np
import weft


def load(name):
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise unittest.SkipTest(str(error)) from None


class AnyLibrary:
    """A subclass has `kind`, `upload`, `download` and `streams`."""

    def setUp(self):
        self.a = np.random.default_rng(0).uniform(-1, 1, (5, 4, 4)).astype(np.float32)

    def assert_same(self, got, expected):
        self.assertIsInstance(got, self.kind)
        np.testing.assert_array_equal(self.download(got), expected)

    def test_results_have_the_bits_of_the_cpu_on_any_stream(self):
        def calls(a):
            product = weft.matmul(a, a, alpha=2)
            return (
                weft.sum(weft.exp(weft.add(product, 0.5)), axis=(0, 2)),
                weft.matmul(weft.linalg.inv(product), a),
                weft.linalg.cholesky(product, return_info=True)[0],
                *weft.linalg.svd(a),
                *weft.linalg.lstsq(a, product),
            )

        for stream in self.streams():
            with stream, weft.settings(reproducible=True):
                for got, expected in zip(calls(self.upload(self.a)), calls(self.a), strict=True):
                    self.assert_same(got, expected)

    def test_a_product_waits_for_its_operand_and_is_waited_for(self):
        for stream in self.streams():
            with stream:
                twos = self.upload(np.full((3, 2, 2), 2, np.float32))
                self.assert_same(weft.matmul(twos, twos), np.full((3, 2, 2), 8))

    def test_a_failed_matrix_raises_at_once(self):
        self.a[3] = 0
        with self.assertRaises(weft.LinAlgError) as caught:
            weft.linalg.inv(self.upload(self.a))
        self.assertEqual(caught.exception.index, (3,))

    def test_an_exact_sum_and_integers_come_through_the_cpu(self):
        self.assertEqual(weft.exact_sum(self.upload(self.a)), weft.exact_sum(self.a))
        whole = np.arange(4, dtype=np.int32).reshape(2, 2)
        self.assert_same(weft.matmul(self.upload(whole), self.upload(whole)), whole @ whole)

    def test_an_array_on_the_cpu_is_refused(self):
        with self.assertRaisesRegex(ValueError, "CPU"):
            weft.matmul(self.upload(self.a), self.a)
        with self.assertRaisesRegex(ValueError, "CPU"):
            weft.sum(self.upload(self.a), out=np.zeros((), np.float32))

    def test_a_sparse_product_runs_where_its_blocks_are(self):
        load("scipy")
        pattern, x = ([1, 0, 1, 2, 0], [0, 2, 5]), self.a[0].repeat(3, axis=0)
        here = weft.sparse.Operator((self.a, *pattern), (8, 12))
        there = weft.sparse.Operator((self.upload(self.a), *pattern), (8, 12))
        self.assert_same(there @ self.upload(x), here @ x)
        self.assert_same(there.multiply(self.upload(x[:8]), adjoint=True), here.H @ x[:8])


class WritableLibrary(AnyLibrary):
    def test_out_may_be_an_input(self):
        for stream in self.streams():
            with stream, weft.settings(reproducible=True):
                a = self.upload(self.a)
                self.assertIs(weft.matmul(a, a, out=a, beta=1), a)
                self.assert_same(a, weft.matmul(self.a, self.a, out=self.a.copy(), beta=1))


class Torch(WritableLibrary, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.torch = load("torch")
        if not cls.torch.cuda.is_available():
            raise unittest.SkipTest("PyTorch has no GPU")
        cls.kind, cls.device = cls.torch.Tensor, f"cuda:{cls.torch.cuda.device_count() - 1}"

    def upload(self, array):
        return self.torch.tensor(array, device=self.device)

    def download(self, tensor):
        self.assertEqual(str(tensor.device), self.device)
        return tensor.cpu()

    def streams(self):
        return contextlib.nullcontext(), self.torch.cuda.stream(self.torch.cuda.Stream(self.device))


class CuPy(WritableLibrary, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.cupy = load("cupy")
        if not cls.cupy.cuda.is_available():
            raise unittest.SkipTest("CuPy has no GPU")
        cls.kind, cls.upload = cls.cupy.ndarray, staticmethod(cls.cupy.asarray)
        cls.download = staticmethod(cls.cupy.asnumpy)

    def streams(self):
        stream = self.cupy.cuda.Stream
        return contextlib.nullcontext(), stream(non_blocking=True), stream.ptds


class Jax(AnyLibrary, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        jax = load("jax")
        if jax.default_backend() != "gpu":
            raise unittest.SkipTest("JAX has no GPU")
        cls.kind, cls.upload = jax.Array, staticmethod(jax.device_put)
        cls.download = staticmethod(jax.device_get)

    def streams(self):
        return [contextlib.nullcontext()]


if __name__ == "__main__":
    has_stand_ins = "--stand-ins" in sys.argv
    if has_stand_ins:
        sys.modules.update(importlib.import_module("stand_ins").MODULES)
    result = unittest.main(argv=sys.argv[:1], verbosity=2, exit=False).result
    has_failed = not result.wasSuccessful() or (has_stand_ins and result.skipped)
    sys.exit(1 if has_failed else 0 if result.testsRun else 77)
