import numpy as np
import pytest
from support.takes import adult, curve, perform, point, role, step, terrain

from personae.addon.mind.tree import Condition, Parallel
from personae.addon.stage.history import History

TARGETS = {"A": point(6), "B": point(6 + 7j), "behind": point(-3), "left": point(3 + 5j)}


def ended(take):
    return [tick / 30 for tick, _ in take.part.history.outcomes.values()]


@pytest.mark.parametrize("size", [0.55, 1.0, 2.0])
def test_pace_follows_from_the_leg(size):
    """Schwartz et al.: a free walk has a speed of 0.429 sqrt(gL) and a step of 0.76 L."""
    take, leg = perform(role(step("walk"), body=adult(size)), seconds=12), 0.85 * size
    assert (take.hips[-1] - take.hips[-181]).real / 6 == pytest.approx(0.429 * np.sqrt(9.81 * leg), rel=0.02)
    places = [footstep.spot.place.real * size for footstep in take.part.locomotion.footsteps[6:14]]
    assert np.diff(places).mean() == pytest.approx(0.76 * leg, rel=0.02)


@pytest.mark.parametrize("speed", [0.6, 1.7, 3.5])
def test_a_set_speed_is_kept(speed):
    take = perform(role(step("walk", speed=speed)))
    assert (take.hips[-1] - take.hips[-151]).real / 5 == pytest.approx(speed, rel=0.02)


def test_flows_through_a_mark_unless_told_to_stop():
    for ending, flows in (("auto", True), ("stop", False)):
        take = perform(role(step("walk", "A", ending=ending), step("run", "B")), targets=TARGETS, seconds=13)
        assert np.abs(take.hips - 6).min() < 0.1
        assert abs(take.hips[-1] - (6 + 7j)) < 0.1
        assert (take.speed[round(ended(take)[0] * 30)] > 0.6) == flows


@pytest.mark.parametrize("end", [3.5, 5.0, 9.0, 20.0])
def test_an_end_pin_sets_the_arrival(end):
    take = perform(role(step("walk", "A", end=end)), targets=TARGETS, seconds=21)
    assert abs(take.hips[round(end * 30)] - 6) < 0.1
    assert abs(take.hips[round((end - 1.2) * 30)] - 6) > 0.2
    assert not take.part.warnings


def test_a_pin_that_cannot_be_met_is_reported():
    (warning,) = perform(role(step("walk", "A", end=1.0)), targets=TARGETS).part.warnings
    assert "Ann" in warning
    assert "after its pin" in warning


def test_a_start_pin_holds_the_step_back():
    take = perform(role(step("walk", "A", start=2.0)), targets=TARGETS)
    assert abs(take.hips[58]) < 0.06 < 0.4 < abs(take.hips[95])


@pytest.mark.parametrize(("motion", "speed"), [("walk", 1.24), ("run", 3.0)])
def test_enters_mid_stride(motion, speed):
    take = perform(role(step(motion, "B"), enter_moving=True), targets=TARGETS)
    assert abs(take.hips[0]) < 0.05
    assert take.hips[15] / 0.5 == pytest.approx(speed * (6 + 7j) / abs(6 + 7j), abs=0.15)


@pytest.mark.parametrize("angle", [0.5, -np.pi / 2, np.pi, -5.0])
def test_turns_on_the_spot_by_stepping(angle):
    take = perform(role(step("turn", angle=angle)), seconds=6)
    assert take.facing()[-1] == pytest.approx(angle, abs=0.2)
    assert np.abs(take.hips).max() < 0.1
    for side in "LR":
        assert take.sole(side)[..., 2].min(axis=1).max() > 0.02


def test_face_turns_the_body_and_beside_a_walk_only_the_head():
    take = perform(role(step("face", "behind")), targets=TARGETS, seconds=4)
    assert abs(take.facing()[-1]) == pytest.approx(np.pi, abs=0.2)
    both = Parallel(tree="Tree", name="Both", children=(step("walk", "A"), step("face", "left")))
    take = perform(role(both), targets=TARGETS)
    assert take.facing()[60] == pytest.approx(0, abs=0.15)
    assert take.facing("head")[60] == pytest.approx(np.angle(3 + 5j - take.hips[60]), abs=0.35)


def test_keeps_to_a_curve_that_crosses_itself():
    angles = np.linspace(0, 2 * np.pi, 400)
    eight = 3 * np.sin(angles) + 1.5j * np.sin(2 * angles)
    take = perform(role(step("follow_curve", "8"), heading=0.8), targets={"8": curve(eight)}, seconds=19)
    apart = np.abs(take.hips[:, None] - eight)
    assert apart.min(axis=1).max() < 0.12
    assert apart.min(axis=0).max() < 0.12


def test_a_follower_runs_when_its_leader_does_and_a_shared_tree_lets_the_leader_be():
    leader, follower = perform(
        role(step("follow", "Lead"), step("run", distance=25), name="Lead", at=2 + 0j),
        role(step("follow", "Lead"), name="Ann"), seconds=16)
    assert follower.speed.max() > 2.8
    assert 0.8 < np.abs(leader.hips - follower.hips).min() < np.abs(leader.hips - follower.hips).max() < 5
    assert abs(leader.hips[-1] - follower.hips[-1]) == pytest.approx(1, abs=0.15)


def test_slows_uphill():
    hill = terrain(lambda x, y: 0.4 * x, np.array([-5.0, 30.0]))
    assert abs(perform(role(step("walk")), ground=hill).hips[-1]) < 0.75 * abs(perform(role(step("walk"))).hips[-1])


def test_a_tree_that_fails_says_where():
    take = perform(role(Condition(tree="Tree", name="Close?", test="near", value=1, target="A")), targets=TARGETS)
    assert '"Close?"' in take.part.warnings[0]


def test_resuming_an_unchanged_take_from_its_stored_history_changes_nothing():
    steps = step("walk", "A"), step("turn", angle=1), step("run", "B")
    first = perform(role(*steps), targets=TARGETS, seconds=12)
    history = History.from_memo(first.part.history.to_memo(), "Ann")
    for time in (2.1, 6.2, 8.4):
        again = perform(role(*steps, history=history), targets=TARGETS, seconds=12, resume_at=time)
        assert np.abs(again.joints - first.joints).max() < 1e-6


@pytest.mark.parametrize(("motion", "apart"), [("run", 6), ("run", 12), ("walk", 9)])
def test_two_who_go_to_each_other_stop_at_talking_distance(motion, apart):
    ann, bob = perform(role(step("run", "Bob")), role(step(motion, "Ann"), name="Bob", at=apart + 0j, heading=np.pi))
    assert 0.85 < np.abs(ann.hips - bob.hips).min() <= abs(ann.hips[-1] - bob.hips[-1]) < 1.2


def test_every_near_mark_is_reached_without_circling():
    marks = [far * np.exp(1j * angle) for far in (0.08, 0.1, 0.13, 0.2, 0.4) for angle in np.radians(range(0, 181, 20))]
    cast = [role(step("walk", f"{number}"), name=f"Ann {number}") for number in range(len(marks))]
    takes = perform(*cast, targets={f"{number}": point(place) for number, place in enumerate(marks)}, seconds=4, fps=5)
    for take, place in zip(takes, marks, strict=True):
        assert ended(take)[0] < 3.5
        assert abs(take.hips[-1] - place) < 0.1
