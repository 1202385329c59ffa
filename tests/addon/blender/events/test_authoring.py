import bpy
import numpy as np
import pytest
from support.bakes import played, reload
from support.scenes import add_step, character
from support.trees import bare_character, new_object

from personae.addon.blender.events import editing
from personae.addon.blender.events.read import read_events, remarks
from personae.addon.blender.trees.grow import grow
from personae.addon.errors import Refusal

ops = bpy.ops.personae


def select(*objects):
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in objects)


def hips(rig, frame):
    bpy.context.scene.frame_set(frame)
    return (rig.matrix_world @ rig.pose.bones["hips"].head).xy


def test_an_event_made_by_clicks_survives_renaming_and_saving_and_a_bake_from_frame(scene, tmp_path):
    scene.frame_end, door = 100, new_object("Door")
    door.location.y = -2
    rig = character("Ann")
    ops.add_step(motion="achieve")
    goal = rig.personae.tree.nodes.active
    goal.words, goal.is_own = " is  home", True
    ops.bake()
    assert 'nothing provides "Ann is home". Make it' in scene.personae.notes

    ops.add_event(name="Go Home")
    select(rig, door)
    ops.add_event_row(part="steps")
    ops.add_event_row(part="effects")
    event = scene.personae.events.all[0]
    event.effects[0].words, event.effects[0].subject = "is home", "Actor"
    event.roles["Actor"].name, event.roles["Door"].name = "Walker", "Walker"
    assert (event.steps[0].role, event.steps[0].target, event.effects[0].subject) == ("Walker", "Walker 2", "Walker")
    reload(tmp_path / "events.blend")
    scene, rig = bpy.context.scene, bpy.data.objects["Ann"]
    ops.bake()
    assert not scene.personae.notes and (hips(rig, 100) - scene.objects["Door"].location.xy).length < 0.1

    kept = played(rig, range(1, 30, 7))
    scene.objects["Door"].location.x = 1
    ops.bake(from_frame=30)
    np.testing.assert_allclose(played(rig, range(1, 30, 7)), kept, atol=2e-3)
    assert (hips(rig, 100) - scene.objects["Door"].location.xy).length < 0.1


@pytest.mark.parametrize(("node", "within"), [("walk", 0.1), ("goal", 1.2)])
def test_characters_without_trees_act_an_events_tree_for_whoever_fills_the_roles(scene, node, within):
    scene.frame_end = 80
    ann, things = character("Ann"), bpy.data.collections.new("Things")
    scene.collection.children.link(things)
    near, far = new_object("Near"), new_object("Far")
    near.location.y, far.location.x = -1.5, 9
    for thing in (near, far):
        things.objects.link(thing)
    event = editing.add_event(scene, "Look", start="coincidence")
    editing.add_roles(event, Who="anyone", What=things)
    event.roles["What"].object = far
    editing.add_row(event, "rules", test="tree", subject="Who",
                    tree=grow("If", {"node": "Condition", "test": "near", "target": far, "distance": 2}))
    add_step(ann, node, far)
    tree, ann.personae.tree = ann.personae.tree, None
    editing.add_row(event, "steps", role="Who", motion="tree:", tree=tree)
    ops.bake()
    assert (hips(ann, 80) - near.location.xy).length < within


@pytest.mark.parametrize(("spoil", "message"), [
    (lambda event: bpy.data.objects.remove(event.roles[1].object), 'Nothing in the scene fills its role "Cup"'),
    (lambda event: event.roles.remove(1), 'step 1 names the role "Cup", which is gone'),
    (lambda event: setattr(event.steps[0], "role", "Cup"), 'for a character, which "Cup" is not'),
    (lambda event: setattr(event.steps[0], "motion", "fly"), 'no motion "fly"'),
    (lambda event: setattr(event.steps[0], "motion", "tree:"), "has no tree"),
    (lambda event: setattr(event.steps[0], "motion", "follow_curve"), "not a curve"),
    (lambda event: setattr(event, "start", "reflex"), "nothing says when"),
    (lambda event: editing.add_row(event, "steps", role="Ada", motion="run", together=True), "both need the legs"),
    (lambda event: editing.add_row(event, "needs"), "has no words"),
    (lambda event: editing.add_row(event, "effects", words="done", invert=True), "and its opposite"),
    (lambda event: editing.add_roles(event, Twin=event.roles[0].object), "two of its roles"),
])
def test_a_fault_is_shown_in_the_panel_and_refused_unless_the_event_is_off(scene, spoil, message):
    event = editing.add_event(scene, "Tea")
    editing.add_roles(event, Ada=bare_character(), Cup=new_object("Cup"))
    editing.add_row(event, "steps", role="Ada", target="Cup")
    editing.add_row(event, "effects", words="done")
    assert not list(remarks(scene, event))
    spoil(event)
    assert any(message in text for text, is_fault in remarks(scene, event) if is_fault)
    with pytest.raises(Refusal, match=f'Event "Tea": .*{message}'):
        read_events(scene)
    event.use = False
    assert not read_events(scene)[0].events


def test_rows_are_moved_and_removed_within_limits_and_newer_events_are_left_alone(scene):
    assert not ops.remove_event.poll()
    ops.add_event()
    ops.add_event()
    stored = scene.personae.events
    assert (stored.all.keys(), stored.version) == (["Event", "Event 2"], 1)
    for motion in ("wave", "nod"):
        editing.add_row(stored.all[1], "steps", motion=motion)
    ops.move_event_step(direction="up")
    ops.remove_event_row(part="steps", index=1)
    assert [step.motion for step in stored.all[1].steps] == ["nod"]
    with pytest.raises(Refusal, match="64 needs"):
        for _ in range(65):
            editing.add_row(stored.all[1], "needs")
    ops.remove_event()
    assert (stored.all.keys(), stored.chosen) == (["Event"], 0)
    stored.version = 2
    assert not ops.add_event.poll()
    with pytest.raises(Refusal, match="newer Personae"):
        read_events(scene)
