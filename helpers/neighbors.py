"""K-nearest-neighbor predictions for every K, from one neighbor search."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from justright.validation import FloatArray, check_finite, check_integer, check_points

# These values are heuristics.
TIE_TOLERANCE = 1e-12  # Relative. KDTree and cdist may round the same distance differently.
MAX_TREE_FEATURES = 15  # With more features, a k-d tree prunes almost nothing.
MAX_BLOCK_SIZE = 2**17  # Distances per block, which then fits in the CPU cache.
MIN_POINTS_PER_CANDIDATE = 4  # With no more points, sorting all distances beats a k-d tree.
TREE_LEAF_SIZE = 32


def neighbor_means(X: ArrayLike, y: ArrayLike, queries: ArrayLike, max_k: int) -> FloatArray:
    """Return the KNN regression at each query, for every K from 1 to `max_k`.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        The training points.
    y : array-like of shape (n_samples,)
        Their targets. For labels 0 and 1, each mean is the fraction of votes for 1.
    queries : array-like of shape (n_queries, n_features)
        The points at which to predict.
    max_k : int
        The largest K, at most n_samples.

    Returns
    -------
    ndarray of shape (n_queries, max_k)
        Column K - 1 is the mean `y` of the K nearest training points, by Euclidean distance.

    Raises
    ------
    ValueError
        If the shapes or column names do not match, a value is NaN or infinite, or `max_k` is not
        an integer from 1 to n_samples.

    Notes
    -----
    At equal distances, the earlier row of `X` is the nearer one, so no column depends on `max_k`.
    For labels 0 and 1, `> 0.5` gives the predictions of KNeighborsClassifier, unless neighbors
    K and K + 1 are equally far: scikit-learn may then choose the other one.

    Examples
    --------
    >>> from helpers import neighbor_means
    >>> neighbor_means([[0], [1], [5]], [10, 20, 60], queries=[[0.2]], max_k=3).tolist()
    [[10.0, 15.0, 30.0]]
    """
    train_points = check_finite("X", X)
    if train_points.ndim != 2 or train_points.shape[1] == 0:
        raise ValueError(f"X must have shape (n_samples, n_features); got {train_points.shape}.")
    query_points = check_points("queries", queries, train_points.shape[1])
    _check_column_names(X, queries)
    targets = check_finite("y", y)
    if targets.shape != train_points.shape[:1]:
        raise ValueError(
            f"y must have shape ({len(train_points)},) to match X; got {targets.shape}."
        )
    max_k = check_integer("max_k", max_k, minimum=1)
    if max_k > len(targets):
        raise ValueError(
            f"max_k must be at most the number of training points, {len(targets)}; got {max_k}."
        )

    # Scaling by a power of two is exact, and keeps squared distances from overflowing.
    max_coordinate = max(np.abs(train_points).max(), np.abs(query_points).max(initial=0))
    _, exponent = np.frexp(max_coordinate)
    train_points = np.ldexp(train_points, -exponent)
    query_points = np.ldexp(query_points, -exponent)

    means = targets[_find_neighbors(train_points, query_points, max_k)]
    np.cumsum(means, axis=1, out=means)
    means /= np.arange(1, max_k + 1)
    return means


def _check_column_names(X: ArrayLike, queries: ArrayLike) -> None:
    train_names = list(getattr(X, "columns", []))
    query_names = list(getattr(queries, "columns", []))
    if train_names and query_names and train_names != query_names:
        raise ValueError(f"queries must have the columns of X, {train_names}; got {query_names}.")


def _find_neighbors(X: FloatArray, queries: FloatArray, k: int) -> NDArray[np.intp]:
    """Return the indices of the `k` nearest rows of `X`, ordered by distance and then by index."""
    if X.shape[1] > MAX_TREE_FEATURES:
        return _find_neighbors_stably(X, queries, k)
    candidate_count = min(k + 1, len(X))  # The extra candidate reveals a tie for rank k.
    if len(X) > MIN_POINTS_PER_CANDIDATE * candidate_count:
        tree = KDTree(X, leafsize=TREE_LEAF_SIZE)
        distances_per_query = candidate_count
    else:
        tree = None
        distances_per_query = len(X)
    neighbors = np.empty((len(queries), k), dtype=np.intp)
    block_length = max(1, MAX_BLOCK_SIZE // distances_per_query)
    for start in range(0, len(queries), block_length):
        block = queries[start : start + block_length]
        if tree is None:
            # Not the dot-product formula, which cancels catastrophically at large offsets.
            distances = cdist(block, X, "sqeuclidean")
            indices = distances.argsort(axis=1)
            distances.sort(axis=1)
            distances = distances[:, :candidate_count]
        else:
            distances, indices = tree.query(block, candidate_count)
        has_tie = (distances[:, :-1] >= distances[:, 1:] * (1 - TIE_TOLERANCE)).any(axis=1)
        indices[has_tie, :k] = _find_neighbors_stably(X, block[has_tie], k)
        neighbors[start : start + block_length] = indices[:, :k]
    return neighbors


def _find_neighbors_stably(X: FloatArray, queries: FloatArray, k: int) -> NDArray[np.intp]:
    """Search by brute force, and break ties by row index."""
    neighbors = np.empty((len(queries), k), dtype=np.intp)
    block_length = max(1, MAX_BLOCK_SIZE // len(X))
    for start in range(0, len(queries), block_length):
        distances = cdist(queries[start : start + block_length], X, "sqeuclidean")
        kth_distance = np.partition(distances, k - 1, axis=1)[:, [k - 1]]
        rows, columns = np.nonzero(distances <= kth_distance)
        order = np.lexsort((distances[rows, columns], rows))  # Stable, and columns are ascending.
        row_starts = np.searchsorted(rows, np.arange(len(distances)))
        first_k_indices = row_starts[:, None] + np.arange(k)
        neighbors[start : start + block_length] = columns[order][first_k_indices]
    return neighbors
