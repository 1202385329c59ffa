"""The kinds of standard body."""

from .dog.skeleton import DOG
from .skeleton import HUMAN

SKELETONS = {skeleton.kind: skeleton for skeleton in (HUMAN, DOG)}
