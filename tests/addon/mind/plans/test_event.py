from personae.addon.mind.learning.goal import Goal, Wish
from personae.addon.mind.plans.event import Casting, Event, EventRole
from personae.addon.mind.running.speech import Ask
from personae.addon.mind.tree import Sequence


def test_a_stand_in_is_replaced_in_what_is_asked_about_and_in_wishes():
    where = {"tree": "Tree", "name": "Node"}
    tree = Sequence(**where, children=(
        Ask(**where, subject="Cup", target="Ben", about="Cup"),
        Goal(**where, wishes=(Wish("drive", ("Cup", "Ben"), place="Cup"), Wish("effort")))))
    event = Event("Fetch", (EventRole("Thing", ("Cup", "Jug"), stand_in="Cup"),))
    ask, goal = Casting(event, ("Jug",)).filled(tree).children
    assert (ask.subject, ask.target, ask.about) == ("Cup", "Ben", "Jug")
    assert goal.wishes == (Wish("drive", ("Jug", "Ben"), place="Jug"), Wish("effort"))
