"""A cook carries a dish through a ball game, and ducks. Move the marker "Throw", and there is nothing to dodge"""

from functools import partial

import bpy
from bpy.types import Object, Scene

from ..events.editing import add_event, add_roles, add_row, add_starting_fact
from ..trees.steps import ACHIEVE, add_step
from . import cameras, look, scenery, tableware, troupe
from .blocks import add_ball, add_blocks

SECONDS = 17
THROW = 194  # the frame
WHITE, CRUST, CHERRY = (0.9, 0.9, 0.88), (0.78, 0.45, 0.16), (0.6, 0.04, 0.06)


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    garden = look.open_set(scene, "Garden", SECONDS)
    look.add_countryside(scene)
    scenery.add_paving(garden, (-8, -4), columns=32, rows=19)
    scenery.add_shrubs(garden, [(x + 0.4, 6.5) for x in range(-15, 16, 3)])
    add_blocks(garden, "Stove", (-4.9, 0.3, 0), [((0, 0, 0.43), (0.6, 1.3, 0.86), (0.7, 0.72, 0.74)),
                                                 ((0, 0, 0.88), (0.64, 1.34, 0.04), (0.12, 0.12, 0.13))])
    table = tableware.add_table(garden, (4.2, 0.3), (0.9, 1.5, 0.76))
    dish = add_blocks(scene.collection, "Dish", (-4.78, 0.3, 0.9), [
        ((0, 0, 0.025), (0.32, 0.4, 0.05), WHITE), ((0, 0, 0.07), (0.26, 0.33, 0.05), CRUST),
        *(((x, y, 0.1), (0.04, 0.04, 0.03), CHERRY) for x in (-0.06, 0.06) for y in (-0.09, 0, 0.09))])
    ball = add_ball(scene.collection, "Ball", (2.25, 3.3, 0.07), 0.07, (0.9, 0.08, 0.05))

    person = partial(troupe.add_person, context)
    mia = person("Mia", 2.6, 3.6, -45, height=1.42, build=0.3, shirt=(0.9, 0.65, 0.05), shorts=troupe.DENIM,
                 hair=troupe.GINGER, skin=troupe.PALE, wears="ponytail")
    leo = person("Leo", -2.3, -1.6, 135, height=1.48, build=0.35, shirt=(0.8, 0.08, 0.05), skin=troupe.DARK,
                 wears="cap")
    host = person("Host", 5.1, 0.2, -90, height=1.68, build=0.4, shirt=(0.55, 0.12, 0.4), shorts=troupe.WHITE,
                  hair=troupe.BLOND, wears="bob")
    guest = person("Guest", 7, 4.5, -30, height=1.82, shirt=(0.1, 0.25, 0.65), shorts=troupe.KHAKI, skin=troupe.BROWN,
                   hair=troupe.BLACK, wears="curls")
    cook = person("Cook", -3.9, 0.2, -90, height=1.78, build=0.75, shirt=WHITE)
    place = scenery.add_mark(scene.collection, "Guest's Place", (4.3, 1.7), (0.15, 0.3, 0.6))
    cameras.cut(scene, {
        0: cameras.add_dolly(scene, [cook], (1.2, -5.4, 1.5), lens=45),
        6: cameras.add_camera(scene, (-2.2, -6.6, 1.6), (-0.6, 0.6, 1.0), 40, "Game Camera"),
        9.7: cameras.add_camera(scene, (2.9, -5.4, 1.6), (3.7, 0.6, 0.95), 46, "Table Camera")})

    add_step(mia, "pick_up", ball)
    add_step(mia, "face", leo)
    add_step(leo, "face", mia)
    add_step(guest, "idle")
    add_step(cook, "idle").seconds = 0.3
    add_step(host, ACHIEVE).words = "party begun"
    _add_party(scene, host, guest, cook, dish, table, place)
    _add_ball_game(scene, mia, leo, cook, ball)


def _add_party(scene: Scene, host: Object, guest: Object, cook: Object, dish: Object, table: Object,
               place: Object) -> None:
    add_starting_fact(scene, "is cooked", subject=dish)
    event = add_event(scene, "Fetch")
    add_roles(event, Cook=cook, Dish=dish)
    add_row(event, "needs", subject="Dish", words="is cooked")
    add_row(event, "steps", role="Cook", motion="pick_up", target="Dish")
    add_row(event, "effects", subject="Cook", words="has", object="Dish")

    event = add_event(scene, "Serve")
    add_roles(event, Cook=cook, Dish=dish, Table=table)
    add_row(event, "needs", subject="Cook", words="has", object="Dish")
    add_row(event, "steps", role="Cook", motion="carry", target="Table")
    add_row(event, "steps", role="Cook", motion="put_down", target="Table")
    add_row(event, "effects", subject="Cook", words="has", object="Dish", invert=True)
    add_row(event, "effects", words="dinner served")

    event = add_event(scene, "Invite")
    add_roles(event, Host="planner", Guest=guest, Place=place, Cook=cook)
    add_row(event, "steps", role="Host", motion="wave", target="Guest")
    add_row(event, "steps", role="Guest", motion="walk", target="Place")
    add_row(event, "steps", role="Host", motion="talk", target="Guest", seconds=3)
    add_row(event, "steps", role="Guest", motion="nod", target="Host", together=True)
    add_row(event, "steps", role="Host", motion="face", target="Cook")
    add_row(event, "steps", role="Guest", motion="face", target="Cook", together=True)
    add_row(event, "effects", words="guest come")

    event = add_event(scene, "Party")
    add_roles(event, Host="planner", Guest=guest, Cook=cook)
    add_row(event, "needs", words="dinner served")
    add_row(event, "needs", words="guest come")
    add_row(event, "steps", role="Host", motion="clap")
    add_row(event, "steps", role="Guest", motion="cheer", together=True)
    add_row(event, "effects", words="party begun")


def _add_ball_game(scene: Scene, thrower: Object, catcher: Object, cook: Object, ball: Object) -> None:
    scene.timeline_markers.new("Throw", frame=THROW)
    event = add_event(scene, "Ball Game", start="coincidence")
    add_roles(event, Thrower=thrower, Catcher=catcher, Ball=ball)
    add_row(event, "rules", test="after_marker", marker="Throw")
    add_row(event, "steps", role="Thrower", motion="throw", target="Ball", destination="Catcher")
    add_row(event, "steps", role="Catcher", motion="catch", target="Ball", together=True)

    event = add_event(scene, "Dodge", start="reflex")
    add_roles(event, Person=cook, Ball=ball)
    add_row(event, "rules", test="incoming", subject="Person", object="Ball")
    add_row(event, "steps", role="Person", motion="dodge", target="Ball")
    add_row(event, "effects", words="near miss")

    event = add_event(scene, "Oops", start="coincidence")
    add_roles(event, Thrower=thrower)
    add_row(event, "rules", test="fact", words="near miss")
    add_row(event, "steps", role="Thrower", motion="cower", seconds=1.8)
