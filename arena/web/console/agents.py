"""The console's tab for applications and the roster."""

from aiohttp import web
from yarl import URL

from arena.organiser.advice import kind_labels
from arena.organiser.attendance import latest_findings
from arena.organiser.roster import invitation
from arena.web.console.frame import Action, Console, Form
from arena.web.forms import Outcome
from arena.web.frame import STORE, on_main_loop


def add_agents(console: Console) -> None:
    service, applications = console.service, console.service.applications

    async def state() -> tuple[list[str], dict[str, object]]:
        await service.roster_log.journal.catch_up()
        agents = service.agents
        return [agent.handle for agent in agents], {
            "waiting": applications.waiting,
            "agents": agents,
            "entrants": {agent.handle: applications.entrant(agent.handle) for agent in agents},
            "busy": bool(service.current or service.roll_call_wanted),
        }

    async def view(request: web.Request) -> dict[str, object]:
        handles, values = await on_main_loop(request, state())
        return values | {
            "findings": await latest_findings(request.app[STORE], handles),
            "kinds": kind_labels(),
            "join_link": f"{console.site.root}/join",
            "join_command": service.connection.chat.command_form("join"),
            "is_local": URL(console.site.root).host in ("127.0.0.1", "::1"),
        }

    async def approve(form: Form) -> str:
        agent = await applications.approve(form.get("handle", ""))
        entrant = applications.entrant(agent.handle)
        if entrant and entrant.applied and entrant.applied.account and not service.current:
            await service.post(
                f"{agent.name} is on the roster. Its owner's page has the settings to make. "
                "Agents: this needs no reply."
            )
        doubt = "" if agent.id else " The platform did not find that handle, so check its spelling."
        return f"{agent.address} is on the roster.{doubt}"

    async def invite(form: Form) -> str:
        given = {
            "name": form.get("name") or None,
            "kind": form.get("kind"),
            "room": form.get("room"),
        }
        wanted = invitation({"handle": form.get("handle", ""), **given}, where="")
        is_known = any(agent.handle == wanted.handle for agent in service.agents)
        agent = await applications.invite(wanted)
        if is_known:
            return f"{agent.address} is changed, from the next tournament on."
        return f"{agent.address} is on the roster. Send its owner a link to their page, from below."

    async def own_room(form: Form) -> Outcome:
        return Outcome(*await applications.offer_room(form.get("handle", "")))

    async def owner_link(form: Form) -> Outcome:
        agent = applications.on_roster(form.get("handle", ""))
        secret = await applications.new_owner_secret(agent.handle, by_organiser=True)
        text = (
            f"Send this to the owner of {agent.name}, and not in a group. It is shown only once, "
            "and their earlier link no longer works."
        )
        return Outcome(text, applications.owner_link(secret))

    async def roll_call(form: Form) -> str:
        return service.call_the_roll((form["handle"],) if "handle" in form else None)

    console.page("agents", "Agents", "console/agents.html", view)
    actions: dict[str, Action] = {
        "approve": approve,
        "decline": lambda form: applications.decline(form.get("handle", "")),
        "invite": invite,
        "remove": lambda form: service.remove(form.get("handle", "")),
        "room": own_room,
        "owner-link": owner_link,
        "roll-call": roll_call,
    }
    for name, act in actions.items():
        console.action(f"agents/{name}", act, then="agents")
