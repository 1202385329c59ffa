"""The standard trials of a crowd model, on plain walls, and what is measured in them."""

import numpy as np
from scipy.spatial import cKDTree

from personae.addon.body.plane import crosses
from personae.addon.world.avoidance.crowd import STEP, Crowd
from personae.addon.world.avoidance.tracks import Recorder
from personae.addon.world.avoidance.veering import RADIUS


def points(places, height=0.0):
    places = np.asarray(places, complex)
    return np.stack([places.real, places.imag, np.full(places.shape, height)], axis=-1)


def fence(*corners, height=0.0):
    line = points(corners, height)
    return np.stack([line[:-1], line[1:]], axis=1)


def scatter(count, low, high, chance):
    """On a shaken grid within a rectangle."""
    span = high - low
    across = max(round(np.sqrt(count * span.real / span.imag)), 1)
    up = -(-count // across)
    cell = complex(span.real / across, span.imag / up)
    x, y = np.divmod(chance.permutation(across * up)[:count], up)
    shake = chance.uniform(-0.5, 0.5, (2, count)) * np.maximum([[cell.real - 0.48], [cell.imag - 0.48]], 0)
    return low + (x + 0.5) * cell.real + shake[0] + 1j * ((y + 0.5) * cell.imag + shake[1])


def free_speeds(count, chance):
    """Weidmann's, cut off at two deviations."""
    return 1.34 + 0.26 * np.clip(chance.standard_normal(count), -2, 2)


class Trial:
    def __init__(self, places, walls, paths, seconds, speed=None, seed=0, leave=True, **columns):
        self.walls = np.concatenate([np.zeros((0, 2, 3)), *walls])
        speed = free_speeds(len(places), np.random.default_rng(seed)) if speed is None else speed
        self.crowd = crowd = Crowd(points(places), self.walls, speed)
        for name, values in columns.items():
            getattr(crowd, name)[:] = values
        crowd.send(np.arange(len(places)), [points(path) for path in paths], leave)
        crowd.set_off()
        recorder = Recorder(crowd)
        while crowd.going.any() and crowd.time < seconds:
            recorder.run(1)
        self.tracks = recorder.tracks()
        self.place, self.present = self.tracks.place, self.tracks.present
        self.all_arrived, self.seconds = not crowd.going.any(), self.present.any(axis=1).sum() * STEP

    def overlapping(self):
        """The share of agent-steps in which a body is over 10 cm inside another."""
        count = 0
        for place, present in zip(self.place[::3], self.present[::3], strict=True):
            pairs = cKDTree(points(place[present])).query_pairs(2 * RADIUS - 0.1, output_type="ndarray")
            count += len(np.unique(pairs))
        return count / self.present[::3].sum()

    def through_walls(self):
        moves = np.diff(self.place, axis=0)
        return sum(int(crosses(moves, start - self.place[:-1], end - start).sum())
                   for start, end in self.walls[..., :2] @ (1, 1j))

    def turning(self):
        """The mean turn rate in degrees a second, and how often a second a turn of over 20°/s changes sides."""
        rate = np.degrees(np.diff(self.tracks.heading, axis=0)) / STEP
        flips = sum(np.count_nonzero(np.diff(np.sign(each[np.abs(each) > 20]))) for each in rate.T)
        return np.abs(rate[self.present[1:]]).mean(), flips / (self.present.sum() * STEP)

    def passing(self, x):
        """The sorted times at which agents first pass a line."""
        beyond = self.place.real > x
        return np.sort(beyond.argmax(axis=0)[beyond.any(axis=0)]) * STEP

    def density(self, low, high):
        place, span = self.place, high - low
        inside = (place.real > low.real) & (place.real < high.real) & (place.imag > low.imag) & (place.imag < high.imag)
        return (inside & self.present).sum(axis=1) / (span.real * span.imag)


def corridor(density, seed=0, length=50.0, seconds=30):
    """The mean speed at a density in a ring 1.8 m wide, which is a corridor without ends, and the trial."""
    chance, count, radius = np.random.default_rng(seed), round(density * 1.8 * length), length / (2 * np.pi)
    flat = scatter(count, -0.9j, length + 0.9j, chance)
    angle, lane = flat.real / radius, radius + flat.imag
    ring = np.exp(1j * np.linspace(0, 2 * np.pi, 73))
    ahead = np.arange(1, 2 * seconds) * 1.2 / radius
    paths = (radius + 0.6 * flat.imag[:, None]) * np.exp(1j * (angle[:, None] + ahead))
    trial = Trial(lane * np.exp(1j * angle), [fence(*ring * (radius + side)) for side in (-0.9, 0.9)], paths, seconds,
                  seed=seed)
    late = trial.place[len(trial.place) // 2:]
    return float((np.angle(late[1:] / late[:-1]) * np.abs(late[1:])).mean() / STEP), trial


def bottleneck(width, count=80, seed=0):
    """Persons a metre and second through a passage 2.8 m long, as Seyfried's, and the trial."""
    places = scatter(count, complex(-3 - count / 10, -2), -3 + 2j, np.random.default_rng(seed))
    walls = [fence(-30 + 2j * side, 2j * side, 0.5j * width * side, 2.8 + 0.5j * width * side) for side in (1, -1)]
    lanes = 1j * np.clip(places.imag, 0.3 - width / 2, width / 2 - 0.3)
    trial = Trial(places, walls, [(lane, lane + 2.8, lane + 6) for lane in lanes], 40 + count, seed=seed)
    times = trial.passing(0.4)[5:-5]
    return (len(times) - 1) / (times[-1] - times[0]) / width, trial


def counterflow(count=120, seed=0, width=4.0, length=30.0):
    """Two streams that start mixed. Returns the order of their lanes at first and later, from 0 to 1, and the trial."""
    chance = np.random.default_rng(seed)
    places, side = scatter(count, 0j, complex(length, width), chance), np.resize([1, -1], count)
    walls = [fence(-40 + 1j * y, length + 40 + 1j * y) for y in (0, width)]
    trial = Trial(places, walls, (places + 38 * side)[:, None], 90, seed=seed)

    def order(place):
        apart = place[:, None] - place
        in_lane = (np.abs(apart.imag) < 0.33) & (np.abs(apart.real) < 5) & (apart != 0)
        mixed = (np.abs(apart.real) < 3) & (side[:, None] != side)  # the streams have not yet parted here
        counted = in_lane.any(axis=1) & mixed.any(axis=1)
        return float((((in_lane * side).sum(axis=1) * side)[counted] / in_lane.sum(axis=1)[counted]).mean())

    return order(trial.place[0]), np.mean([order(trial.place[round(time / STEP)]) for time in range(7, 13)]), trial


def rimea_1():
    return Trial([1j], [fence(-1, 42), fence(-1 + 2j, 42 + 2j)], [[41 + 1j]], 60, speed=1.33)


def rimea_6(seed=0):
    places = scatter(20, 0j, 6 + 2j, np.random.default_rng(seed))
    walls = [fence(2j, 0, 12, 12 + 12j), fence(2j, 10 + 2j, 10 + 12j)]
    return Trial(places, walls, [(10.3 + 1.7j, 11 + 12j)] * 20, 60, seed=seed)


def rimea_9(exits, count=1000, seed=0):
    places = scatter(count, 0.3 + 0.3j, 29.7 + 19.7j, np.random.default_rng(seed))
    doors = np.array([7.5, 22.5, 7.5 + 20j, 22.5 + 20j][:exits])
    walls = [fence(7, 0, 20j, 7 + 20j), fence(8, 22), fence(23, 30, 30 + 20j, 23 + 20j)]
    walls.append(fence(8 + 20j, 22 + 20j) if exits == 4 else fence(7 + 20j, 23 + 20j))
    nearest = doors[np.abs(places[:, None] - doors).argmin(axis=1)]
    return Trial(places, walls, [(door, door + (2j if door.imag else -2j)) for door in nearest], 600, seed=seed)


def rimea_12(count=150, seed=0):
    """The highest densities before the corridor and before the exit, over 5 s, and the trial."""
    places = scatter(count, 0.2 - 4.8j, 6 + 4.8j, np.random.default_rng(seed))
    half = np.array([0, 5j, 10 + 5j, 10 + 0.5j, 15 + 0.5j, 15 + 5j, 25 + 5j, 25 + 0.5j])
    trial = Trial(places, [fence(*half), fence(*half.conj())], [(10, 15, 25, 27)] * count, 300, seed=seed)
    window = np.full(round(5 / STEP), STEP / 5)
    before, after = (np.convolve(trial.density(x - 2 - 1.5j, x + 1.5j), window).max() for x in (10, 25))
    return before, after, trial


def circle(count=24, radius=6.0):
    """Everyone crosses to the opposite side, and all meet in the middle."""
    places = radius * np.exp(2j * np.pi * np.arange(count) / count)
    return Trial(places, [], -places[:, None], 60, speed=1.3, leave=False)


def doorway(count=40, width=1.2, seed=0):
    """Two crowds through one door, from opposite sides."""
    chance, side = np.random.default_rng(seed), np.repeat([1, -1], count // 2)
    places = np.concatenate([-each * scatter(count // 2, 2 - 3j, 7 + 3j, chance) for each in (1, -1)])
    walls = [fence(0.5j * width * each, 20j * each) for each in (1, -1)]
    return Trial(places, walls, [(0, 6 * each) for each in side], 180, seed=seed)


def crossroads(count=160, seed=0):
    """Four streams that cross in the open."""
    chance, turns = np.random.default_rng(seed), np.repeat([1, 1j, -1, -1j], count // 4)
    own = np.concatenate([scatter(count // 4, -16 - 2j, -4 + 2j, chance) for _ in range(4)])
    return Trial(own * turns, [], ((12 + 1j * own.imag) * turns)[:, None], 90, seed=seed)
