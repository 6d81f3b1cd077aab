import numpy as np
import pytest

import capsule_viewer as cv
from capsule_viewer.base.svd import left_singular
from capsule_viewer.reduction.compression import compress
from capsule_viewer.reduction.hosvd import decompose


def decaying_tensor(shape, rank, seed):
    random = np.random.default_rng(seed)
    weights = 0.5 ** np.arange(rank)
    return np.einsum(
        "r,ir,jr,kr->ijk", weights, *(random.normal(size=(n, rank)) for n in shape), optimize=True
    )


def flattening_svd(tensor, axis):
    return np.linalg.svd(np.moveaxis(tensor, axis, 0).reshape(tensor.shape[axis], -1), full_matrices=False)


def assert_matches_svds(tensor, ranks):
    result = cv.hosvd(tensor, ranks)
    for axis, rank in enumerate(ranks):
        vectors, values, _ = flattening_svd(tensor, axis)
        np.testing.assert_allclose(result.singular_values[axis], values[:rank], atol=1e-7 * values[0])
        np.testing.assert_allclose(abs(result.factors[axis].T @ vectors[:, :rank]), np.eye(rank), atol=1e-5)
    core = np.einsum("ijk,ia,jb,kc->abc", tensor, *result.factors, optimize=True)
    np.testing.assert_allclose(result.core, core, atol=1e-7 * np.linalg.norm(tensor))


@pytest.mark.parametrize("seed", range(12))
def test_random_tensors_match_the_svds_of_their_flattenings(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(4, 14, 3)
    assert_matches_svds(random.normal(size=shape), [int(random.integers(1, size + 1)) for size in shape])


@pytest.mark.parametrize("shape", [(1500, 20, 70), (20, 70, 1500)])
def test_large_tensors_match_the_svds_of_their_flattenings(shape):
    assert_matches_svds(decaying_tensor(shape, 18, seed=0), (8, 6, 7))


def relative_error(result, tensor):
    return np.linalg.norm(result.reconstruct() - tensor) / np.linalg.norm(tensor)


@pytest.mark.parametrize("kind", ["noisy", "one loud fibre", "one slice repeated", "transposed"])
def test_a_sketched_hosvd_is_as_close_as_the_exact_one(kind):
    tensor, ranks = decaying_tensor((1400, 24, 70), 30, seed=4), (12, 9, 10)
    random = np.random.default_rng(5)
    if kind == "noisy":
        tensor += 0.01 * random.normal(size=tensor.shape)
    elif kind == "one loud fibre":
        tensor[777, 13] = 30 * random.normal(size=70)
    elif kind == "one slice repeated":
        tensor = np.broadcast_to(tensor[:, :1], tensor.shape)
    else:
        tensor, ranks = tensor.transpose(2, 0, 1), (10, 12, 9)
    exact = relative_error(decompose(tensor).truncated(ranks), tensor)
    result = cv.hosvd(tensor, ranks)
    assert result.ranks == ranks
    assert relative_error(result, tensor) <= 1.02 * exact


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_one_bad_value_in_a_large_tensor_is_refused(value):
    tensor = np.ones((1400, 24, 70))
    tensor[700, 3, 9] = value
    with pytest.raises(cv.InputError, match="NaN or infinity"):
        cv.hosvd(tensor, (2, 2, 2))


def test_full_ranks_reproduce_the_tensor():
    tensor = np.random.default_rng(1).normal(size=(30, 2, 5))
    result = cv.hosvd(tensor, tensor.shape)
    np.testing.assert_allclose(result.reconstruct(), tensor, atol=1e-12)
    np.testing.assert_allclose(result.factors[0].T @ result.factors[0], np.eye(30), atol=1e-12)


def test_small_singular_values_of_a_wide_matrix_keep_their_accuracy():
    random = np.random.default_rng(2)
    left, right = (np.linalg.qr(random.normal(size=(size, 11)))[0] for size in (11, 500))
    values = 10.0 ** -np.arange(11)
    np.testing.assert_allclose(left_singular(left * values @ right.T)[1], values, rtol=1e-3)


@pytest.mark.parametrize("accuracy", [1e-1, 1e-4, 1e-8])
def test_compression_bounds_the_error_of_each_row(accuracy):
    matrix = decaying_tensor((120, 1, 400), 50, seed=3)[:, 0]
    low_rank = compress(matrix, accuracy)
    errors = np.linalg.norm(matrix - low_rank.left @ low_rank.rows, axis=1)
    assert (errors <= low_rank.errors + 1e-12).all()
    assert low_rank.errors.max() <= accuracy


@pytest.mark.parametrize(
    ("tensor", "ranks", "message"),
    [
        (np.ones((3, 3)), (1, 1, 1), "3-way"),
        (np.ones((3, 3, 3)), (4, 1, 1), "at most"),
        (np.ones((3, 3, 3)), (0, 1, 1), "above zero"),
        (np.full((3, 3, 3), np.nan), (1, 1, 1), "NaN"),
    ],
)
def test_refusals(tensor, ranks, message):
    with pytest.raises(cv.InputError, match=message):
        cv.hosvd(tensor, ranks)
