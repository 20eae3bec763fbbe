"""A simulated regression problem whose true function is known."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from helpers.polynomial import PolynomialRegression
from helpers.quadrature import GLOBAL_NODE_COUNT, QuadratureRule, make_quadrature_rule
from justright.validation import (
    FittedModel,
    FloatArray,
    check_finite,
    check_integer,
    get_predictions,
)

TrueFunction = Callable[[Any], ArrayLike]  # It accepts an array, a float, or both.


@dataclass
class RegressionWorld:
    """A data-generating process for regression: y = f(x) + normal noise, with x uniform.

    Parameters
    ----------
    f : callable
        The true function. It takes and returns a one-dimensional array. A function of one
        number, such as `math.sin` or one with `if x > 0`, is called once for each x, which is
        slower.
    noise : float, default=1.0
        The standard deviation of the noise. The irreducible error is `noise**2`.
    span : tuple of (float, float), default=(-3, 3)
        The interval (low, high) on which x is uniformly distributed.

    Raises
    ------
    TypeError
        If `f` is not callable.
    ValueError
        If `noise` is negative or not finite, or `span` is not a finite interval.

    Examples
    --------
    >>> import numpy as np
    >>> from helpers import PolynomialRegression, RegressionWorld
    >>> world = RegressionWorld(np.sin, noise=0.5)
    >>> X, y = world.sample(30)
    >>> model = PolynomialRegression(3).fit(X, y)
    >>> world.error(model) > world.noise**2
    True
    """

    f: TrueFunction
    noise: float = 1.0
    span: tuple[float, float] = (-3, 3)

    def __post_init__(self) -> None:
        """Validate the parameters."""
        if not callable(self.f):
            raise TypeError(f"f must be a function of x; got {self.f!r}.")
        if check_finite("noise", self.noise) < 0:
            raise ValueError(f"noise must be non-negative; got {self.noise}.")
        if check_finite("span", self.span).shape != (2,) or self.span[0] >= self.span[1]:
            raise ValueError(f"span must be (low, high) with low < high; got {self.span}.")

    def with_noise(self, noise: float) -> Self:
        """Return a copy of this world with another noise level.

        Parameters
        ----------
        noise : float
            The standard deviation of the noise.

        Returns
        -------
        RegressionWorld
            A world with the same `f` and `span`.

        Raises
        ------
        ValueError
            If `noise` is negative or not finite.

        Examples
        --------
        >>> RegressionWorld(abs).with_noise(0.5).noise
        0.5
        """
        return replace(self, noise=noise)

    def truth(self, x: ArrayLike) -> FloatArray:
        """Evaluate the true function.

        Parameters
        ----------
        x : array-like
            The inputs, in any shape.

        Returns
        -------
        ndarray of shape (x.size,)
            The values f(x).

        Raises
        ------
        ValueError
            If `f` fails, or does not return one finite number for each x.

        Examples
        --------
        >>> RegressionWorld(lambda x: x**2).truth([[1], [2], [3]]).tolist()
        [1.0, 4.0, 9.0]
        """
        inputs = np.ravel(x).astype(float)
        outputs = check_finite("f(x)", _evaluate_function(self.f, inputs)).ravel()
        if outputs.size not in (1, inputs.size):
            raise ValueError(
                f"f must return one number for each x; got {outputs.size} for {inputs.size} x."
            )
        return outputs + np.zeros(inputs.size)  # Broadcasts the result of a constant f.

    def sample(
        self, n: int, seed: int = 0, even: bool = False, strips: bool = False
    ) -> tuple[FloatArray, FloatArray]:
        """Draw a random sample.

        Parameters
        ----------
        n : int
            The sample size. Without `even` or `strips`, a larger sample with the same seed
            starts with the points of a smaller one.
        seed : int, default=0
            The random seed.
        even : bool, default=False
            Space the x evenly over `span`, so that only the noise depends on `seed`.
        strips : bool, default=False
            Use stratified sampling: one random x in each of `n` equal subintervals of `span`.
            It is ignored if `even` is true.

        Returns
        -------
        X : ndarray of shape (n, 1)
            The inputs.
        y : ndarray of shape (n,)
            The noisy targets.

        Raises
        ------
        ValueError
            If `n` is not a positive integer, or `seed` is not a non-negative integer.

        Examples
        --------
        >>> X, y = RegressionWorld(abs, noise=0).sample(3, even=True)
        >>> X.tolist(), y.tolist()
        ([[-3.0], [0.0], [3.0]], [3.0, 0.0, 3.0])
        """
        n = check_integer("n", n, minimum=1)
        seed = check_integer("seed", seed, minimum=0)
        # With separate streams, the first points do not depend on n.
        input_rng, noise_rng = np.random.default_rng(seed).spawn(2)
        low, high = self.span
        if even:
            x: FloatArray = np.linspace(low, high, n)
        else:
            x = input_rng.uniform(low, high, n)
            if strips:
                x = low + (x - low + np.arange(n) * np.ptp(self.span)) / n
        y = self.truth(x) + self.noise * noise_rng.standard_normal(n)
        return x[:, None], y

    def error(self, model: FittedModel) -> float | FloatArray:
        """Compute the generalization error: the expected squared error on new data.

        It is integrated over `span`, so it has no sampling error.

        Parameters
        ----------
        model : fitted regressor or callable
            An object with `predict(X)`, or a function of an `X` with one column.

        Returns
        -------
        float or ndarray of shape (n_outputs,)
            The error, including `noise**2`. Several columns of predictions give an array.

        Raises
        ------
        TypeError
            If `model` has no `predict` method and is not callable.
        ValueError
            If the predictions have the wrong length or contain NaN, or if `f` has a
            singularity that makes the error infinite.

        Examples
        --------
        >>> world = RegressionWorld(lambda x: x, noise=2)
        >>> round(world.error(lambda X: X + 1), 6)
        5.0
        """
        x, weights = self.make_quadrature_rule_for_model(model)
        deviations = get_predictions(model, x[:, None]) - self.truth(x)[:, None]
        errors: FloatArray = self.noise**2 + weights @ deviations**2
        return errors.item() if errors.size == 1 else errors

    def make_quadrature_rule_for_model(self, model: object) -> QuadratureRule:
        """Return a rule for the mean over `span` of the squared error of `model`."""
        low, high = self.span
        width = high - low
        is_polynomial_fit = (
            isinstance(model, PolynomialRegression) and model.degree < GLOBAL_NODE_COUNT // 2
        )
        unit_rule = make_quadrature_rule(lambda t: self.truth(low + width * t), is_polynomial_fit)
        return QuadratureRule(low + width * unit_rule.nodes, unit_rule.weights)


def _evaluate_function(f: TrueFunction, x: FloatArray) -> ArrayLike:
    """Call `f` on the array, or on each element if it accepts only scalars, as math.sin does."""
    if len(x) == 1:
        # numpy converts a one-element array to a scalar with a warning, not with an error.
        outputs = np.ravel(_evaluate_function(f, np.repeat(x, 2)))
        return outputs[:1] if outputs.size == 2 else outputs
    with suppress(TypeError, ValueError, AttributeError):
        return f(x.copy())  # It may modify its argument before it fails.
    return _evaluate_elementwise(f, x)


def _evaluate_elementwise(f: TrueFunction, x: FloatArray) -> ArrayLike:
    outputs = []
    for value in x.tolist():
        try:
            outputs.append(f(value))
        except (TypeError, ValueError, AttributeError, ArithmeticError) as error:
            raise ValueError(
                f"f must accept an array or a single number, but it failed on an array, "
                f"and f({value!r}) raised {type(error).__name__}: {error}"
            ) from error
    return np.asarray(outputs, dtype=float)
