from support.trees import add, new_tree

from personae.addon.blender.nodes import KINDS


def test_sockets_grow_and_shrink_to_leave_one_free_and_keep_their_numbers(scene):
    top = add(new_tree(), "Sequence")
    first, second, third = (add(top, "walk") for _ in range(3))
    assert top.outputs.keys() == ["1", "2", "3", "4"]
    third.inputs[0].links[0].is_muted = True
    top.id_data.nodes.remove(second)
    assert [len(socket.links) for socket in top.outputs] == [1, 0, 1, 0]
    top.id_data.links.remove(third.inputs[0].links[0])
    assert [[link.to_node for link in socket.links] for socket in top.outputs] == [[first], []]


def test_choosing_a_motion_stores_its_name(scene):
    node = add(new_tree(), "walk")
    node.choice = "follow_curve"
    assert (node.motion, node.choice, node.name) == ("follow_curve", "follow_curve", "Follow Curve")


def test_every_kind_and_field_has_a_tooltip(scene):
    tree = new_tree().id_data
    for kind in KINDS:
        rna = tree.nodes.new(kind).bl_rna
        fields = [field for field in rna.properties if field.is_runtime and not field.is_hidden]
        assert rna.description
        assert [field.identifier for field in fields if not field.description] == []
