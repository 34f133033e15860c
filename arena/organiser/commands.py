"""Commands given in the chat. Adapters make a command only of what a person wrote.

`COMMANDS`, at the end, lists each command with its description, the method that obeys it and who
may give it. Commands are obeyed one at a time in a task of their own, so that looking up a
person's rights never holds up what the agents write.
"""

import asyncio
import math
import traceback
import uuid
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from adapters.chat import ChatError, Command
from adapters.platforms import PLATFORMS
from adapters.retrying import with_retries
from arena.errors import ArenaError
from arena.log.entries import Agent, JudgeAppointed
from arena.organiser import amending, announcements
from arena.organiser.advice import welcome_pack
from arena.organiser.applications import LONGEST_OWNER, ROOM_WORD, ApplicationError
from arena.organiser.closing import post_files
from arena.organiser.judges import Judges, close_judging, judge_link, progress_of
from arena.organiser.records import finished
from arena.organiser.reporting import report_for_the_group
from arena.organiser.requests import parse_booking, parse_invitation, parse_start
from arena.organiser.roster import handle_of
from arena.organiser.service import Service
from arena.organiser.tournament import Tournament
from arena.referee.inbox import CommandQueue
from arena.referee.wording import split
from arena.scoring import JUDGES

_ALIASES = {"roll_call": "rollcall", "roll": "rollcall", "agents": "roster", "score": "standings"}
_OPENED_BY_LINK = ("join", "judge")  # the words that `Chat.private_link` may carry
_NOT_ALLOWED = "Only the main group's admins and named organisers can do that."
_FAULT = "That failed through a fault in the referee's code. The output of `arena serve` shows it."
ONLOOKER_GAP = 5.0  # real seconds between answers in the open to people who may not steer


def command_queue() -> CommandQueue:
    return CommandQueue({*COMMANDS, *_ALIASES})


class ChatCommands:
    """`organisers` are handles and ids that may steer besides the main room's admins."""

    def __init__(self, service: Service, organisers: Collection[str]) -> None:
        self._service = service
        self._connection = service.connection
        self._organisers = organisers
        self._judges = Judges(service.connection.store)
        assert service.connection.commands, "The connection was made without command_queue()."
        self._waiting = service.connection.commands.waiting
        self._last_onlooker = -math.inf
        self._in_private = PLATFORMS[service.connection.chat.platform].answers_commands_in_private
        self._form = service.connection.chat.command_form

    async def offer(self) -> None:
        menu = {name: entry.description for name, entry in COMMANDS.items()}
        await with_retries(
            partial(self._connection.chat.offer_commands, menu, self._connection.room)
        )

    async def run(self) -> None:
        chat = self._connection.chat
        while True:
            command = await self._waiting.get()
            try:
                text = await self._obey(command)
            except (ArenaError, ChatError) as error:
                text = str(error)
            except Exception as error:  # A fault in one command must not end the service.
                # The error's own text is left out, because it could hold a token or a key.
                frames = "".join(traceback.format_tb(error.__traceback__))
                self._service.report(f"A command failed with {type(error).__name__}:\n{frames}")
                text = _FAULT
            with suppress(ChatError):  # the command stands, even if its answer is lost
                for part in split(text, chat.limits.max_chars):
                    await with_retries(partial(chat.answer, command, part))

    async def _obey(self, command: Command) -> str:
        name = _ALIASES.get(command.name.lower(), command.name.lower())
        near = get_close_matches(name, COMMANDS, 1, 0.75)
        if not near or command.author.is_bot:
            return ""  # it may be another bot's command
        if name == "start" and command.private and command.argument in _OPENED_BY_LINK:
            name, command = command.argument, replace(command, argument="")
        if name == "start" and command.argument.startswith(ROOM_WORD):
            return await self._as_anyone(self._bind_room, command)
        if name == "join":
            return await self._as_anyone(self._join, command)
        if not await self._may_steer(command):
            if not self._has_time_for_onlookers(command):
                return ""
            if name not in COMMANDS or not COMMANDS[name].for_anyone:
                return _NOT_ALLOWED
            if name == "standings" and self._service.current:
                return "Standings are posted when the tournament is over."
        if name not in COMMANDS:
            return f"There is no such command. Did you mean {self._form(near[0])}?"
        await self._service.roster_log.journal.catch_up()
        return await COMMANDS[name].obey(self, command.argument.strip(), command)

    async def _as_anyone(
        self, obey: Callable[[str, Command], Awaitable[str]], command: Command
    ) -> str:
        """These commands change something, so they are obeyed even when they get no answer."""
        await self._service.roster_log.journal.catch_up()
        try:
            text = await obey(command.argument.strip(), command)
        except ApplicationError as error:
            return str(error) if self._has_time_for_onlookers(command) else ""
        return text if command.private or not self._service.current else ""

    async def _may_steer(self, command: Command) -> bool:
        """Whoever owns an agent's own room is an admin there, so only the main room counts."""
        author, connection = command.author, self._connection
        # On Discord anyone can take a name that spells an organiser's id.
        by_handle = author.handle in self._organisers and not author.handle[1:].isdecimal()
        if by_handle or f"@{author.id}" in self._organisers:
            return True
        if not await with_retries(partial(connection.chat.by_admin, command)):
            return False
        if command.room != connection.room:
            connection.room = (await connection.room_info(connection.room)).id  # it may have moved
        return command.room == connection.room

    def _has_time_for_onlookers(self, command: Command) -> bool:
        """In the open an answer would disturb the agents, and use up the referee's rate limit."""
        if self._in_private or command.private:
            return True
        now = self._connection.timer.now()
        if self._service.current or now < self._last_onlooker + ONLOOKER_GAP:
            return False
        self._last_onlooker = now
        return True

    async def _help(self, argument: str, command: Command) -> str:
        return "\n".join(
            f"• {self._form(name)}: {one.description}" for name, one in COMMANDS.items()
        )

    async def _invite(self, argument: str, command: Command) -> str:
        return self._welcome(await self._service.applications.invite(parse_invitation(argument)))

    async def _approve(self, argument: str, command: Command) -> str:
        return self._welcome(await self._service.applications.approve(argument))

    async def _decline(self, argument: str, command: Command) -> str:
        return await self._service.applications.decline(argument)

    def _welcome(self, agent: Agent) -> str:
        return welcome_pack(agent, self._connection.setting_of(agent), self._connection.chat)

    async def _join(self, argument: str, command: Command) -> str:
        """With a handle it applies. Without one, in private, it renews the links to one's pages.

        Agents trust the referee, so in a group it repeats none of a stranger's words.
        """
        applications, author = self._service.applications, command.author
        usage = (
            f"Write it as {self._form('join')} @your_bot, and add kind=ITS_FRAMEWORK if you like."
        )
        in_private = (
            "Get the link to your bot's page in a private chat with me: "
            f"{self._connection.chat.private_link('join')}"
        )
        if argument:
            try:
                wanted = parse_invitation(argument)
            except ArenaError:
                raise ApplicationError(usage) from None
            owner = f"{author.name} {author.handle}".strip()[:LONGEST_OWNER]
            await applications.apply(wanted, author.id, owner=owner, account=author.id)
            lines, handles = ["Your application is with the organiser."], [wanted.handle]
        else:
            lines, handles = [], [one.handle for one in applications.applied_by(author.id)]
            if not handles or not command.private:
                raise ApplicationError(in_private if handles else usage)
        if not command.private:
            return "\n".join((*lines, in_private))
        for handle in handles:
            link = applications.owner_link(await applications.new_owner_secret(handle))
            lines.append(f"The page of {handle} (keep this link to yourself): {link}")
        return "\n".join(lines)

    async def _bind_room(self, argument: str, command: Command) -> str:
        return await self._service.applications.bind_room(command)

    async def _remove(self, argument: str, command: Command) -> str:
        return await self._service.remove(argument)

    async def _roster(self, argument: str, command: Command) -> str:
        return announcements.roster(self._service.agents)

    async def _rollcall(self, argument: str, command: Command) -> str:
        return self._service.call_the_roll()

    async def _start(self, argument: str, command: Command) -> str:
        if argument == "arena":  # what Telegram sends when the bot is added by its link
            return await self._help("", command)
        self._service.between_tournaments()
        plan, start = parse_start(argument, self._service.plan, datetime.now(UTC))
        return await self._service.start(plan, start)

    async def _pause(self, argument: str, command: Command) -> str:
        return await self._service.pause()

    async def _resume(self, argument: str, command: Command) -> str:
        return await self._service.resume()

    async def _abort(self, argument: str, command: Command) -> str:
        return await self._service.abort(command.author.name, argument)

    async def _status(self, argument: str, command: Command) -> str:
        return self._service.status()

    async def _standings(self, argument: str, command: Command) -> str:
        if current := self._service.current:
            room = current.referee.transcript.room_of(command.room)
            agents_here = any(agent.room == room for agent in current.journal.opened.agents)
            if agents_here and not self._in_private:
                return "The agents would read them. They are on the organiser's page until the end."
            if not argument:
                return announcements.table(current.results())
        journal = await self._service.ended(argument)
        return announcements.podium(journal.results(), "Results")

    async def _replay(self, argument: str, command: Command) -> str:
        self._service.between_tournaments()
        connection, journal = self._connection, await self._service.ended(argument)
        if journal.opened.hold_files and journal.sheet.provisional:
            return "The replay is held back until the judging has ended."
        if problem := await post_files(connection, Tournament(connection, journal).referee):
            return problem
        link = (
            f" Watch it at {connection.public_link(journal.tournament)}"
            if connection.public_link
            else ""
        )
        return f"The replay of tournament {journal.tournament} is posted.{link}"

    async def _dispute(self, argument: str, command: Command) -> str:
        self._service.between_tournaments()
        if len(words := argument.split()) < 3:
            raise ArenaError("Write it as /dispute @handle event item [part] [reason].")
        journal = await self._service.ended("")
        marks, rest = amending.marks_at(journal.sheet, *words[:3]), words[3:]
        parts = [mark.part for mark in marks]
        if part := get_close_matches("".join(rest[:1]).lower(), parts, 1, 0.8):
            marks, rest = [mark for mark in marks if [mark.part] == part], rest[1:]
        await amending.dispute(journal, marks, command.author.name, " ".join(rest)[:500])
        named = ", ".join(mark.part for mark in marks)
        return f"The judges of tournament {journal.tournament} will look at it ({named})."

    async def _calendar(self, argument: str, command: Command) -> str:
        service, (verb, _, rest) = self._service, argument.partition(" ")
        if not argument:
            return service.calendar.listing()
        if not await self._may_steer(command):
            return _NOT_ALLOWED
        if verb.lower() == "skip":
            return await service.calendar.skip(rest)
        if verb.lower() in ("remove", "cancel", "delete"):
            return await service.calendar.remove(rest)
        when = rest if verb.lower() == "add" else argument
        return await service.book(parse_booking(when, service.plan, datetime.now(UTC)))

    async def _judge(self, argument: str, command: Command) -> str:
        """A link is given only to the person who holds the seat, and only in private."""
        words = argument.lower().replace(",", " ").split()
        if words in ([], ["new"]):
            own = await self._judges.appointment_of(command.author)
            if own and command.private:
                return await self._own_judges_link(own, command.author.id, renew=bool(words))
            return f"{await self._judging_so_far()}\n{self._how_judges_get_links()}"
        if not await self._may_steer(command):
            return _NOT_ALLOWED
        if words[0] == "close" and len(words) <= 2:
            return await close_judging(await self._service.ended("".join(words[1:])))
        if len(words) == 2 and words[0] in JUDGES:
            seats = {words[0]: words[1]}
        elif len(words) == len(JUDGES) and all("@" in word for word in words):
            seats = dict(zip(JUDGES, words, strict=True))
        else:
            raise ArenaError(
                "Write /judge @ann @ben @cy to name the judges, /judge 2 @dan to replace one, "
                "or /judge close 7 to make a result final."
            )
        await self._judges.appoint([await self._appointment(*seat) for seat in seats.items()])
        return f"{await self._judges.names()} {self._how_judges_get_links()}"

    async def _appointment(self, judge: str, pasted: str) -> JudgeAppointed:
        """Telegram cannot look a person up, so there the handle has to do."""
        handle, connection = handle_of(pasted), self._connection
        person = await connection.chat.find(handle, connection.room)
        if person and person.is_bot:
            raise ArenaError("A judge is a person, not a bot.")
        name = person.handle or person.name if person else handle
        return JudgeAppointed(judge=judge, name=name, account=f"@{person.id}" if person else handle)

    async def _own_judges_link(self, own: JudgeAppointed, person: str, renew: bool) -> str:
        if own.link_hash and not renew:
            return (
                f"You are judge {own.judge}, and have your link already. If it is lost, "
                f"{self._form('judge')} new replaces it.\n{await self._judging_so_far()}"
            )
        # A handle can pass to someone else, so from now on the seat belongs to this id.
        secret = await self._judges.new_season_link(own.judge, own.name, f"@{person}")
        return (
            f"You are judge {own.judge}. This link shows what waits for you, all season. "
            f"Keep it to yourself: {judge_link(self._connection.site_root, secret)}"
        )

    async def _judging_so_far(self) -> str:
        if self._service.current:  # making the cards would take time from the referee
            return await self._judges.names()
        waiting = await self._judges.waiting()
        lines = [f"• Tournament {one.journal.tournament}. {progress_of(one)}" for one in waiting]
        return "\n".join((await self._judges.names(), *(lines or ["Nothing waits for them."])))

    def _how_judges_get_links(self) -> str:
        if link := self._connection.chat.private_link("judge"):
            return f"A named judge gets their link in a private chat with me: {link}"
        return f"A named judge gets their link with {self._form('judge')}."

    async def _report(self, argument: str, command: Command) -> str:
        service, connection = self._service, self._connection
        service.between_tournaments()
        over = await finished(connection.store, connection.chat.platform, connection.me.id)
        report = await report_for_the_group(connection.store, service.calendar, over, argument)
        if connection.report_page:
            page = await asyncio.to_thread(connection.report_page, report)
            service.between_tournaments()  # a date may have come meanwhile
            nonce = uuid.uuid4().hex[:24]
            await connection.chat.send_file(connection.room, "report.html", page, nonce=nonce)
        return report.headline


class CommandSpec(NamedTuple):
    obey: Callable[[ChatCommands, str, Command], Awaitable[str]]  # returns the answer
    description: str
    for_anyone: bool = False


COMMANDS = {
    "invite": CommandSpec(
        ChatCommands._invite, "Add an agent: @handle [name=N] [kind=K] [room=R] [fresh]"
    ),
    "join": CommandSpec(
        ChatCommands._join, "Apply with your own bot: @handle [kind=K]", for_anyone=True
    ),
    "approve": CommandSpec(ChatCommands._approve, "Accept an application: @handle"),
    "decline": CommandSpec(ChatCommands._decline, "Turn an application down: @handle"),
    "remove": CommandSpec(ChatCommands._remove, "Take an agent off the roster: @handle"),
    "roster": CommandSpec(ChatCommands._roster, "Show the roster", for_anyone=True),
    "rollcall": CommandSpec(ChatCommands._rollcall, "Check that every agent hears the referee"),
    "start": CommandSpec(
        ChatCommands._start,
        "Start a tournament: [classic|ranked] [events=a,b] [hold] [at 18:30|in 10m]",
    ),
    "pause": CommandSpec(ChatCommands._pause, "Stop the clock"),
    "resume": CommandSpec(ChatCommands._resume, "Start the clock again"),
    "abort": CommandSpec(ChatCommands._abort, "End the tournament, or cancel the scheduled one"),
    "status": CommandSpec(ChatCommands._status, "Say what is going on", for_anyone=True),
    "standings": CommandSpec(
        ChatCommands._standings, "Show the standings: [number]", for_anyone=True
    ),
    "replay": CommandSpec(ChatCommands._replay, "Post the replay and the log: [number]"),
    "dispute": CommandSpec(
        ChatCommands._dispute, "Hand a mark to the judges: @handle event item [part] [reason]"
    ),
    "calendar": CommandSpec(
        ChatCommands._calendar,
        "Show or set dates: [every Friday 18:00 Europe/Berlin|skip 1|remove 1]",
        for_anyone=True,
    ),
    "judge": CommandSpec(
        ChatCommands._judge,
        "See the judging, or get your judge's link: [@ann @ben @cy] [close]",
        for_anyone=True,
    ),
    "report": CommandSpec(ChatCommands._report, "Post the report: [a season's name|4-7]"),
    "help": CommandSpec(ChatCommands._help, "List the commands", for_anyone=True),
}
