"""Recognition of fingers by their shape."""

import numpy as np

from ..rotation import length, unit
from ..skeleton import FINGERS
from .bones import Bones
from .mapping import Mapping


def find_fingers(bones: Bones, mapping: Mapping, side: str) -> Mapping:
    elbow = mapping[f"forearm.{side}"]
    hand = mapping.get(f"hand.{side}", elbow)
    chains = [chain for chain in _chains(bones, hand) if len(chain) > 1 and bones.distance(chain[0], chain[-1]) > 0]
    chains = sorted(chains, key=lambda chain: -bones.distance(hand, chain[-1]))[:len(FINGERS)]
    if len(chains) < 2 or any(bone in mapping.values() for chain in chains for bone in chain):
        return {}
    roots, tips = (bones.heads([chain[end] for chain in chains]) for end in (0, -1))
    wrist = bones.head(hand) if hand != elbow else roots.mean(axis=0)
    # The thumb points away from the others, and its middle lies nearest the wrist.
    pointing = unit(tips - roots)
    middles = length(bones.heads([chain[-2] for chain in chains]) - wrist)
    oddness = length(pointing - np.median(pointing, axis=0)) - 2 * middles / max(middles.max(), 1e-30)
    thumb = chains.pop(int(oddness.argmax()))
    fingers = [_without_metacarpal(bones, chain, wrist) for chain in chains]
    fingers.sort(key=lambda chain: bones.distance(chain[0], thumb[min(len(thumb) - 1, 2)]))
    return {
        f"{finger}{number}.{side}": bone
        for finger, chain in zip(FINGERS, (thumb, *fingers), strict=False)
        for number, bone in enumerate(chain[:3], start=1)
    }


def _chains(bones: Bones, hand: str) -> list[list[str]]:
    """For each tip under the hand, the unbranched run of bones that ends in it."""

    def onward(bone: str) -> list[str]:
        children = bones.children[bone]  # a lone bone beside a longer branch is a helper, not a fork
        return [child for child in children if bones.children[child]] or children[:1]

    chains, starts = [], onward(hand)
    for start in starts:
        chain = [start]
        while len(following := onward(chain[-1])) == 1:
            chain += following
        starts += following
        if not following:
            chains.append(chain)
    return chains


def _without_metacarpal(bones: Bones, chain: list[str], wrist: np.ndarray) -> list[str]:
    first, second = length(bones.heads(chain[:2]) - wrist)
    return chain[1:] if len(chain) > 2 and first < 0.55 * second else chain
