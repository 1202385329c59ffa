"""Leaves that remember, tell, ask, answer and say."""

import re
from dataclasses import dataclass

from ..memory import ASKER, NOTICED, SHARED
from ..messages import AGREED, EVERYONE, REFUSED, Message
from ..questions import Heard
from ..surroundings import NOBODY
from ..tags import Ref
from ..tree import Node, Status, Step, Task
from .run import Run, runs

PROMISE = 0.4  # of the feeling that help itself gives


@dataclass(frozen=True, eq=False, kw_only=True)
class Aimed(Node):
    target: Ref | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Remember(Aimed):
    slot: str  # the key in memory
    change: str = "set"  # or "add", "thing" (the target) or "forget"
    value: float = 1.0
    shared: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Tell(Aimed):
    """Sends a message to the target, or without one to everyone."""

    subject: str
    about: Ref | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Ask(Tell):
    """Succeeds when someone agrees. Fails when the one asked refuses, or after `patience` seconds."""

    patience: float = 5.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Answer(Node):
    """To whoever asked."""

    agree: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Say(Aimed):
    words: str  # "{key}" stands for what is remembered under it
    seconds: float = 2.0
    gesture: bool = True


class _AimedRun(Run):
    def rows_of(self, *refs: Ref | None) -> list[int] | None:
        """NOBODY for one that is not set. None if a tag means nothing, which the story is told."""
        runner, rows = self.runner, []
        for ref in refs:
            name = runner.resolve(ref)
            if name is None and ref is not None:
                runner.fail(self.node, f'nothing answers to "{ref}"')
                runner.tell(f'Leaves out "{self.node.name}"', runner.why_failed)
                return None
            rows.append(NOBODY if name is None else runner.minds.world.rows[name])
        return rows


@runs(Remember)
class RememberRun(_AimedRun):
    def tick(self) -> Status:
        node, runner, memory = self.node, self.runner, self.runner.minds.memory
        self.has_acted = True
        row = SHARED if node.shared else runner.row
        if node.change in ("thing", "forget"):
            if (rows := self.rows_of(node.target if node.change == "thing" else None)) is None:
                return Status.FAILURE
            memory.set_thing(row, node.slot, rows[0])
            runner.tell(f"Forgets {node.slot}" if rows[0] == NOBODY else
                        f"Remembers {runner.minds.world.names[rows[0]]} as {node.slot}")
        else:
            before = memory.get(row, node.slot)
            memory.set(row, node.slot, node.value + (before if node.change == "add" else 0))
            if memory.get(row, node.slot) != before:
                runner.tell(f"Remembers {node.slot} = {memory.get(row, node.slot):.6g}")
        return Status.SUCCESS


@runs(Tell)
class TellRun(_AimedRun):
    verb = "Tells"
    to = EVERYONE

    def tick(self) -> Status:
        node, runner, minds = self.node, self.runner, self.runner.minds
        self.has_acted = True
        if (rows := self.rows_of(node.target, node.about)) is None:
            return Status.FAILURE
        self.to, about = rows
        whom = "everyone" if self.to == EVERYONE else minds.world.names[self.to]
        runner.tell(f'{self.verb} {whom}: "{node.subject}"' + (f" ({minds.world.names[about]})" if about >= 0 else ""))
        if self.to < minds.count:  # what is no acting character hears nothing
            minds.post.send(Message(node.subject, runner.now, runner.row, self.to, about))
        return Status.SUCCESS


@runs(Ask)
class AskRun(TellRun):
    verb = "Asks"
    end: float | None = None

    def tick(self) -> Status:
        runner, minds = self.runner, self.runner.minds
        if self.end is None:
            for subject in (AGREED, REFUSED):  # answers that came too late for an earlier question
                minds.post.drop(runner.row, subject)
            if super().tick() is Status.FAILURE:
                return Status.FAILURE
            self.end = runner.now + self.node.patience
        whom = None if self.to == EVERYONE else minds.world.names[self.to]
        for subject in (AGREED, REFUSED)[:2 if whom else 1]:
            if (sender := runner.ask(Heard(subject=subject, target=whom), watch=True)) != NOBODY:
                minds.post.drop(runner.row, subject)
                minds.memory.set_thing(runner.row, NOTICED, sender)
                why = f"{minds.world.names[sender]} {subject}"
                if subject == AGREED and runner.current and runner.current.parent:
                    runner.current.parent.reasons[self.node] = why
                return Status.SUCCESS if subject == AGREED else runner.fail(self.node, why)
        if runner.waits_for(self.end):
            return Status.RUNNING
        runner.fail(self.node, f"{whom} gave no answer" if whom else "nobody agreed")
        runner.tell("Gives up asking", runner.why_failed)
        return Status.FAILURE

    def suspend(self) -> bool:
        return True  # the answer keeps


@runs(Answer)
class AnswerRun(Run[Answer]):
    def tick(self) -> Status:
        runner, minds, agrees = self.runner, self.runner.minds, self.node.agree
        self.has_acted = True
        asker = int(minds.memory.things(ASKER)[runner.row])
        if asker == NOBODY:
            return runner.fail(self.node, "nobody has asked")
        own, other = minds.world.names[runner.row], minds.world.names[asker]
        subject = AGREED if agrees else REFUSED
        runner.tell(f'{"Agrees to" if agrees else "Refuses"} {other}\'s "{minds.post.taken[runner.row].subject}"')
        minds.post.send(Message(subject, runner.now, runner.row, asker))
        minds.feelings.appraise(asker, "helped" if agrees else "refused", f"{own} {subject}", PROMISE if agrees else 1)
        minds.feelings.appraise(runner.row, "helping" if agrees else "refusing",
                                f"it {'agreed to help' if agrees else 'refused'} {other}")
        return Status.SUCCESS


@runs(Say)
class SayRun(_AimedRun):
    end: float | None = None
    task: Task | None = None

    def tick(self) -> Status:
        node, runner, world = self.node, self.runner, self.runner.minds.world
        self.has_acted = True
        if self.end is None:
            if (rows := self.rows_of(node.target)) is None:
                return Status.FAILURE
            whom = None if rows[0] == NOBODY else world.names[rows[0]]
            words = re.sub(r"{([^{}]+)}", self._recall, node.words)
            runner.tell(f'Says to {whom}: "{words}"' if whom else f'Says: "{words}"')
            self.end = runner.now + node.seconds
            if node.gesture and node.seconds:
                self.task = runner.begin(Step(tree=node.tree, name=node.name, motion=world.voice(runner.row),
                                              target=whom, seconds=node.seconds), None)
        if runner.waits_for(self.end):
            return Status.RUNNING
        self.cancel()
        return Status.SUCCESS

    def _recall(self, match: re.Match[str]) -> str:
        minds, key = self.runner.minds, match[1]
        if key == "item" and self.runner.item:
            return self.runner.item
        for row in (self.runner.row, SHARED):
            if (thing := minds.memory.things(key)[row]) != NOBODY:
                return minds.world.names[thing]
            if number := minds.memory.get(row, key):
                return f"{number:.6g}"
        return "0"

    def cancel(self) -> None:
        if self.task and self.task.status is Status.RUNNING:
            self.task.cancel()
