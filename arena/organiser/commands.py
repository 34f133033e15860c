"""Commands given in the chat. Only people can give them, never bots.

Each command is a method of `ChatCommands` that returns its answer. Its decorator enters it in
`COMMANDS`, which is the menu that the platform shows. Commands are obeyed one at a time in a task
of their own, so that looking up a person's rights never holds up what the agents write.

An *organiser* is an admin of the main room, or is named in the settings. Anyone else is an
*onlooker*, and may give only the commands that are marked `for_anyone`.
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
from typing import Any, NamedTuple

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
from arena.organiser.reporting import report_for_the_group
from arena.organiser.roster import handle_of, names_of
from arena.organiser.service import Service
from arena.organiser.tournament import Tournament
from arena.organiser.typed_input import parse_booking, parse_invitation, parse_start
from arena.referee.inbox import CommandQueue
from arena.referee.wording import split
from arena.scoring import JUDGES

_ALIASES = {"roll_call": "rollcall", "roll": "rollcall", "agents": "roster", "score": "standings"}
_OPENED_BY_LINK = ("join", "judge")  # the words that `Chat.private_link` may carry
_NOT_ALLOWED = "Only the main group's admins and named organisers can do that."
_FAULT = "That failed through a fault in the referee's code. The output of `arena serve` shows it."
ONLOOKER_GAP = 5.0  # real seconds between two answers to onlookers that the whole room can read

Method = Callable[[Any, Command], Awaitable[str]]


class CommandSpec(NamedTuple):
    method: Method
    description: str
    for_anyone: bool


COMMANDS: dict[str, CommandSpec] = {}


def _command(name: str, description: str, for_anyone: bool = False) -> Callable[[Method], Method]:
    def enter(method: Method) -> Method:
        COMMANDS[name] = CommandSpec(method, description, for_anyone)
        return method

    return enter


def command_queue() -> CommandQueue:
    return CommandQueue({*COMMANDS, *_ALIASES})


class ChatCommands:
    """`organisers` are the handles and ids of the organisers that the settings name."""

    def __init__(self, service: Service, organisers: Collection[str]) -> None:
        self._service = service
        self._applications = service.applications
        self._connection = service.connection
        self._chat = service.connection.chat
        self._form = self._chat.command_form
        self._organisers = organisers
        self._judges = Judges(service.connection.store)
        self._last_onlooker = -math.inf  # when one was last answered in the open
        self._answers_in_private = PLATFORMS[self._chat.platform].answers_commands_in_private

    async def offer(self) -> None:
        menu = {name: entry.description for name, entry in COMMANDS.items()}
        await with_retries(partial(self._chat.offer_commands, menu, self._connection.room))

    async def run(self) -> None:
        assert self._connection.commands, "The connection was made without command_queue()."
        while True:
            command = await self._connection.commands.waiting.get()
            try:
                text = await self._obey(replace(command, argument=command.argument.strip()))
            except (ArenaError, ChatError) as error:
                text = str(error)
            except Exception as error:  # A fault in one command must not end the service.
                # The error's own text is left out, because it could hold a token or a key.
                frames = "".join(traceback.format_tb(error.__traceback__))
                self._service.report(f"A command failed with {type(error).__name__}:\n{frames}")
                text = _FAULT
            with suppress(ChatError):  # the command stands, even if its answer is lost
                for part in split(text, self._chat.limits.max_chars):
                    await with_retries(partial(self._chat.answer, command, part))

    async def _obey(self, command: Command) -> str:
        name = _ALIASES.get(command.name.lower(), command.name.lower())
        near = get_close_matches(name, COMMANDS, 1, 0.75)
        if not near or command.author.is_bot:
            return ""  # it may be another bot's command
        if name == "start" and command.private and command.argument in _OPENED_BY_LINK:
            name, command = command.argument, replace(command, argument="")
        if name == "start" and command.argument.startswith(ROOM_WORD):
            return await self._for_an_owner(self._applications.bind_room, command)
        if name == "join":
            return await self._for_an_owner(self._join, command)
        if not await self._is_by_organiser(command):
            if not self._may_answer_onlooker(command):
                return ""
            if name not in COMMANDS or not COMMANDS[name].for_anyone:
                return _NOT_ALLOWED
            if name == "standings" and self._service.current:
                return "Standings are posted when the tournament is over."
        if name not in COMMANDS:
            return f"There is no such command. Did you mean {self._form(near[0])}?"
        await self._service.roster_log.journal.catch_up()
        return await COMMANDS[name].method(self, command)

    async def _for_an_owner(
        self, obey: Callable[[Command], Awaitable[str]], command: Command
    ) -> str:
        """A bot owner's command changes something, so it is obeyed even if it gets no answer."""
        await self._service.roster_log.journal.catch_up()
        try:
            text = await obey(command)
        except ApplicationError as error:
            return str(error) if self._may_answer_onlooker(command) else ""
        return text if command.private or not self._service.current else ""

    async def _is_by_organiser(self, command: Command) -> bool:
        """Whoever owns an agent's own room is an admin there, so only the main room counts."""
        connection = self._connection
        if names_of(command.author).intersection(self._organisers):
            return True
        if not await with_retries(partial(self._chat.by_admin, command)):
            return False
        if command.room != connection.room:
            connection.room = (await connection.room_info(connection.room)).id  # it may have moved
        return command.room == connection.room

    def _may_answer_onlooker(self, command: Command) -> bool:
        """An answer in the open would disturb play, and many would use up the rate limit."""
        if self._answers_in_private or command.private:
            return True
        now = self._connection.timer.now()
        if self._service.current or now < self._last_onlooker + ONLOOKER_GAP:
            return False
        self._last_onlooker = now
        return True

    @_command("invite", "Add an agent: @handle [name=N] [kind=K] [room=R] [fresh]")
    async def _invite(self, command: Command) -> str:
        return self._welcome(await self._applications.invite(parse_invitation(command.argument)))

    def _welcome(self, agent: Agent) -> str:
        return welcome_pack(agent, self._connection.setting_of(agent), self._chat)

    @_command("join", "Apply with your own bot: @handle [kind=K]", for_anyone=True)
    async def _join(self, command: Command) -> str:
        """With a handle it applies. Without one, in private, it renews the links to one's pages.

        Agents trust the referee, so in a group it repeats none of a stranger's words.
        """
        applications, author = self._applications, command.author
        form, chat_link = self._form("join"), self._chat.private_link("join")
        usage = f"Write it as {form} @your_bot, and add kind=ITS_FRAMEWORK if you like."
        in_private = f"Get the link to your bot's page in a private chat with me: {chat_link}"
        if command.argument:
            try:
                wanted = parse_invitation(command.argument)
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

    @_command("approve", "Accept an application: @handle")
    async def _approve(self, command: Command) -> str:
        return self._welcome(await self._applications.approve(command.argument))

    @_command("decline", "Turn an application down: @handle")
    async def _decline(self, command: Command) -> str:
        return await self._applications.decline(command.argument)

    @_command("remove", "Take an agent off the roster: @handle")
    async def _remove(self, command: Command) -> str:
        return await self._service.remove(command.argument)

    @_command("roster", "Show the roster", for_anyone=True)
    async def _roster(self, command: Command) -> str:
        return announcements.roster(self._service.agents)

    @_command("rollcall", "Check that every agent hears the referee")
    async def _rollcall(self, command: Command) -> str:
        return self._service.call_the_roll()

    @_command("start", "Start a tournament: [classic|ranked] [events=a,b] [hold] [at 18:30|in 10m]")
    async def _start(self, command: Command) -> str:
        if command.argument == "arena":  # what Telegram sends when the bot is added by its link
            return await self._help(command)
        self._service.check_not_playing()
        plan, start = parse_start(command.argument, self._service.plan, datetime.now(UTC))
        return await self._service.start(plan, start)

    @_command("pause", "Stop the clock")
    async def _pause(self, command: Command) -> str:
        return await self._service.pause()

    @_command("resume", "Start the clock again")
    async def _resume(self, command: Command) -> str:
        return await self._service.resume()

    @_command("abort", "End the tournament, or cancel the scheduled one")
    async def _abort(self, command: Command) -> str:
        return await self._service.abort(command.author.name, command.argument)

    @_command("status", "Say what is going on", for_anyone=True)
    async def _status(self, command: Command) -> str:
        return self._service.status()

    @_command("standings", "Show the standings: [number]", for_anyone=True)
    async def _standings(self, command: Command) -> str:
        if current := self._service.current:
            room = current.referee.transcript.room_of(command.room)
            agents_here = any(agent.room == room for agent in current.journal.opened.agents)
            if agents_here and not self._answers_in_private:
                return "The agents would read them. They are on the organiser's page until the end."
            if not command.argument:
                return announcements.table(current.results())
        journal = await self._service.ended(command.argument)
        return announcements.podium(journal.results(), "Results")

    @_command("replay", "Post the replay and the log: [number]")
    async def _replay(self, command: Command) -> str:
        self._service.check_not_playing()
        connection, journal = self._connection, await self._service.ended(command.argument)
        if journal.sheet.is_secret:
            return "The replay is held back until the judging has ended."
        if problem := await post_files(connection, Tournament(connection, journal).referee):
            return problem
        number = journal.tournament
        link = f" Watch it at {connection.public_link(number)}" if connection.public_link else ""
        return f"The replay of tournament {number} is posted.{link}"

    @_command("dispute", "Hand a mark to the judges: @handle event item [part] [reason]")
    async def _dispute(self, command: Command) -> str:
        self._service.check_not_playing()
        if len(words := command.argument.split()) < 3:
            raise ArenaError("Write it as /dispute @handle event item [part] [reason].")
        journal = await self._service.ended("")
        marks, rest = amending.marks_at(journal.sheet, *words[:3]), words[3:]
        parts = [mark.part for mark in marks]
        if rest and (near := get_close_matches(rest[0].lower(), parts, 1, 0.8)):
            marks, rest = [mark for mark in marks if mark.part == near[0]], rest[1:]
        await amending.dispute(journal, marks, command.author.name, " ".join(rest)[:500])
        named = ", ".join(mark.part for mark in marks)
        return f"The judges of tournament {journal.tournament} will look at it ({named})."

    @_command(
        "calendar",
        "Show or set dates: [every Friday 18:00 Europe/Berlin|skip 1|remove 1]",
        for_anyone=True,
    )
    async def _calendar(self, command: Command) -> str:
        service, (verb, _, rest) = self._service, command.argument.partition(" ")
        if not command.argument:
            return service.calendar.listing()
        if not await self._is_by_organiser(command):
            return _NOT_ALLOWED
        if verb.lower() == "skip":
            return await service.calendar.skip(rest)
        if verb.lower() in ("remove", "cancel", "delete"):
            return await service.calendar.remove(rest)
        when = rest if verb.lower() == "add" else command.argument
        return await service.book(parse_booking(when, service.plan, datetime.now(UTC)))

    @_command(
        "judge",
        "See the judging, or get your judge's link: [@ann @ben @cy] [close]",
        for_anyone=True,
    )
    async def _judge(self, command: Command) -> str:
        """A link is given only to the person who holds the seat, and only in private."""
        words = command.argument.lower().replace(",", " ").split()
        if words in ([], ["new"]):
            own = await self._judges.appointment_of(command.author)
            if own and command.private:
                return await self._own_judges_link(own, command.author.id, renew=bool(words))
            return f"{await self._judging_so_far()}\n{self._how_judges_get_links()}"
        if not await self._is_by_organiser(command):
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
        """Telegram cannot look up a person's id, so there the seat goes to the handle."""
        handle = handle_of(pasted)
        person = await self._chat.find(handle, self._connection.room)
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
        if link := self._chat.private_link("judge"):
            return f"A named judge gets their link in a private chat with me: {link}"
        return f"A named judge gets their link with {self._form('judge')}."

    @_command("report", "Post the report: [a season's name|4-7]")
    async def _report(self, command: Command) -> str:
        service, connection = self._service, self._connection
        service.check_not_playing()
        report = await report_for_the_group(connection, service.calendar, command.argument)
        if connection.report_page:
            page = await asyncio.to_thread(connection.report_page, report)
            service.check_not_playing()  # a tournament may have begun meanwhile
            nonce = uuid.uuid4().hex[:24]
            await self._chat.send_file(connection.room, "report.html", page, nonce=nonce)
        return report.headline

    @_command("help", "List the commands", for_anyone=True)
    async def _help(self, command: Command) -> str:
        lines = (f"• {self._form(name)}: {one.description}" for name, one in COMMANDS.items())
        return "\n".join(lines)
