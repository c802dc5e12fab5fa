import numpy as np
import pytest

from hf_absa.core import AbsaError
from hf_absa.metrics import expected_calibration_error, fit_temperature


def test_calibration_error_matches_a_count_by_hand():
    confidences, correct = [0.4, 0.6, 0.8, 1.0], [True, True, False, True]
    assert expected_calibration_error(confidences, correct, bins=2) == pytest.approx((0.6 + 0.4) / 4)
    assert expected_calibration_error(confidences, correct) == pytest.approx((0.6 + 0.4 + 0.8) / 4)
    assert expected_calibration_error([0.75] * 4, correct) == 0


@pytest.mark.parametrize("temperature", [0.5, 1.0, 3.0])
def test_the_true_temperature_is_recovered(temperature):
    generator = np.random.default_rng(0)
    logits = 2 * generator.normal(size=(5000, 3))
    targets = (logits + generator.gumbel(size=logits.shape)).argmax(1)
    assert fit_temperature(logits * temperature, targets) == pytest.approx(temperature, rel=0.06)


@pytest.mark.parametrize(
    ("logits", "targets", "low", "high"),
    [
        ([], [], 1, 1),
        ([[5, 0]], [-100], 1, 1),
        ([[0, 0]], [1], 0.999, 1.001),
        ([[4, 0], [0, 4]], [0, 1], 0.9, 1),
        ([[1e4, 0]] * 500, [0] * 500, 0.999, 1.001),
        ([[0.1, 0]] * 5000, [0] * 5000, 0.25, 0.251),
        ([[5, 0]], [1], 1, 2.5),
        ([[1e4, 0]] * 500, [1] * 500, 9.99, 10),
    ],
)
def test_degenerate_sets_give_a_moderate_temperature(logits, targets, low, high):
    assert low <= fit_temperature(logits, targets) <= high


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (expected_calibration_error, ([], []), "n > 0"),
        (expected_calibration_error, ([0.5], [True, False]), r"\[1\] and \[2\]"),
        (expected_calibration_error, ([np.nan], [True]), "probabilities"),
        (fit_temperature, ([[0, 1]], [0, 1]), r"\[1, 2\] and \[2\]"),
        (fit_temperature, ([[0, 1]], [2]), "Target 2"),
        (fit_temperature, ([[0, np.nan]], [0]), "not finite"),
    ],
)
def test_bad_input_is_named(function, arguments, message):
    with pytest.raises(AbsaError, match=message):
        function(*arguments)
