import numpy as np
import pytest
from scipy.interpolate import BPoly

from personae.addon.body.keys.channel import Channel
from personae.addon.body.keys.thinning import thin


def evaluate(keys, frames):
    points, left, right = (array.astype(float) for array in (keys.points, keys.left, keys.right))
    if len(points) == 1:
        return np.full(len(frames), points[0, 1])
    assert np.allclose(right[:-1, 0] - points[:-1, 0], np.diff(points[:, 0]) / 3, atol=1e-3)
    assert np.allclose(points[1:, 0] - left[1:, 0], np.diff(points[:, 0]) / 3, atol=1e-3)
    return BPoly([points[:-1, 1], right[:-1, 1], left[1:, 1], points[1:, 1]], points[:, 0])(frames)


@pytest.mark.parametrize("frames", [1, 2, 3, 4, 5, 47, 48, 49, 50, 97, 500])
def test_every_frame_is_within_the_tolerance(frames):
    chance = np.random.default_rng(frames)
    t = np.arange(frames)[:, None]
    channels = []
    for tolerance in (5e-5, 1e-3, 1e-2):
        wave = np.sin(t * chance.uniform(0.01, 0.5, 3) + chance.uniform(0, 6, 3))
        for values in (wave, np.abs(wave), np.clip(wave, -0.3, 0.3), np.sign(wave), wave * (1, 0, 1e-3),
                       chance.normal(0, tolerance, (frames, 3)), t * tolerance / 100):
            channels.append(Channel("bone", "location", values, tolerance))
    for channel, components in zip(channels, thin(channels, -7), strict=True):
        for values, keys in zip(channel.values.T, components, strict=True):
            assert np.abs(evaluate(keys, t[:, 0] - 7) - values).max() <= channel.tolerance


def test_moving_components_share_few_frames_and_still_ones_get_one_key():
    angle = np.arange(481) * 2 * np.pi / 24
    values = np.column_stack([0.2 * np.sin(angle), 0 * angle, 0.01 * np.cos(angle)])
    [(x, y, z)] = thin([Channel("bone", "location", values, 1e-3)], 1)
    assert np.array_equal(x.points[:, 0], z.points[:, 0])
    assert len(y.points) == 1
    # A cubic misses a sine by at most amplitude * (span in radians)^4 / 384: 6e-4 for a span of four frames.
    assert len(x.points) <= 480 / 4 + 1


def test_a_hold_is_flat_between_frames_and_has_no_keys_inside():
    values = np.minimum(np.arange(500.0), 30)[:, None] / 10
    [(keys,)] = thin([Channel("foot", "location", values, 1e-4)], 0)
    assert np.allclose(evaluate(keys, np.arange(30, 499, 0.25)), 3, atol=1e-6)
    assert not ((keys.points[:, 0] > 48) & (keys.points[:, 0] < 480)).any()


def test_channels_of_different_lengths_are_thinned_together():
    """As in Bake From Frame, where a bone that is still from the seam on only has the frames of its fade."""
    lengths = (9, 100, 1, 9)
    channels = [Channel("bone", "location", np.sin(np.arange(frames)[:, None] / (3, 4)), 1e-4) for frames in lengths]
    for channel, components in zip(channels, thin(channels, 0), strict=True):
        for values, keys in zip(channel.values.T, components, strict=True):
            assert np.abs(evaluate(keys, np.arange(len(values))) - values).max() <= 1e-4


def test_noise_in_the_last_digit_changes_no_key():
    """numpy 1 rounds a complex product by where its arrays lie in memory, and single precision keeps that near zero."""
    values = np.clip(np.sin(np.arange(60)[:, None] * (0.2, 0.5, 0)), 0, 1)
    noise = np.random.default_rng(0).normal(0, 1e-15, values.shape)
    clean, noisy = (thin([Channel("", "location", each, 1e-3)], 1)[0] for each in (values, values + noise))
    assert [np.array(keys).tobytes() for keys in clean] == [np.array(keys).tobytes() for keys in noisy]
