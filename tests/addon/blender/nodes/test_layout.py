import random

from support.trees import add, link, new_tree, overlapping

from personae.addon.blender.nodes import layout


def test_random_trees_are_laid_out_without_overlaps_and_with_links_to_the_right(scene):
    for seed in range(25):
        chance = random.Random(seed)
        branches = [add(new_tree(), "Sequence")]
        tree = branches[0].id_data
        tree.nodes.new("PersonaeWait").parent = frame = tree.nodes.new("NodeFrame")
        frame.location = (-500, 300)
        for _ in range(14):
            parents = chance.sample(branches, min(len(branches), chance.choice([1, 1, 2])))
            node = add(parents[0], chance.choice(["Repeat", "Selector", "walk", "Condition"]))
            for parent in parents[1:]:
                link(parent, node)
            branches += [node] if node.outputs else []
        layout.tidy(tree)
        assert overlapping(tree) == [], seed
        assert all(wire.from_node.location.x + wire.from_node.width < wire.to_node.location.x for wire in tree.links)
        link(branches[-1], branches[0])
        layout.tidy(tree)
        assert overlapping(tree) == [], seed
