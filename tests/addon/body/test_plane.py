import numpy as np
import pytest

from personae.addon.body import plane


def test_points_and_places_convert_both_ways():
    points = plane.raised(np.array([1 + 2j, 3 - 4j]), 5)
    assert points.tolist() == [[1, 2, 5], [3, -4, 5]] and plane.raised(1 + 2j, 3).tolist() == [1, 2, 3]
    assert plane.xy(plane.flat(points)).tolist() == [[1, 2], [3, -4]]


def test_the_nearest_place_on_a_segment_is_inside_it_or_an_end():
    starts, alongs = np.array([-1 + 2j, 3 + 4j, -5 + 1j, 2j]), np.array([4, 1, 2, 0], complex)
    assert plane.nearest_to_zero(starts, alongs) == pytest.approx([2j, 3 + 4j, -3 + 1j, 2j])


def test_a_ray_crosses_only_what_lies_across_it_within_its_length():
    starts, alongs = np.array([1 - 1j, 3 - 1j, -1 - 1j, 1 + 1j, 0.5]), np.array([2j, 2j, 2j, 2j, 1])
    assert plane.crosses(np.array(2 + 0j), starts, alongs).tolist() == [True, False, False, False, False]


def test_braking_begins_in_time_for_the_slowest_limit_ahead():
    limits = plane.braking_ahead(np.array([9.0, 9, 3, 9]), np.array([0.0, 16, 20, 21]), 2)
    assert limits == pytest.approx([9, 5, 3, 9])  # 5² = 3² + 2 · 2 · 4
