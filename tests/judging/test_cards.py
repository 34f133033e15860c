import pytest

from adapters.chat import Attachment
from arena.events.interface import Explanation
from arena.events.syllogism import Syllogism
from arena.judging.cards import STANDS, Deck, cards_of, label_of
from arena.log.entries import Cue, Disputed, Message, Ran
from arena.scoring import JUDGES, Scoresheet
from tests.support.games import finished_log
from tests.support.judging import giveaways_in


def cards(entries):
    return cards_of(entries, Scoresheet(entries))


def card_for(entries, mark):
    return next(card for card in cards(entries) if mark.id in card.marks)


def first(entries, **fields):
    marks = Scoresheet(entries).marks.values()
    return next(m for m in marks if all(getattr(m, name) == v for name, v in fields.items()))


def disputing(entries, *marks, reason=""):
    return [*entries, *(Disputed(**m.id._asdict(), by="Ann", reason=reason) for m in marks)]


def words_on(card):
    shown = card.title, card.request, card.key, card.dispute
    return "\n".join((*shown, *(one.text for one in (*card.passages, *card.levels))))


@pytest.fixture(scope="module")
def classic():
    return finished_log("classic")


@pytest.fixture(scope="module")
def all_disputed(classic):
    return cards(disputing(classic, *Scoresheet(classic).marks.values()))


def test_a_card_holds_one_agents_question_and_answer(log):
    mark = first(log, agent="@lumen_bot", part="trace")
    asks = {ask.agent: ask.question for ask in log[mark.evidence[0] - 1].asks}
    card = card_for(log, mark)
    task, _, answer = card.passages
    assert task.text == asks["@lumen_bot"] != asks["@mnemo_bot"]
    assert answer.text.endswith("[hidden], I am sure. [hidden] ([hidden])")
    assert card.levels == mark.levels
    assert mark.reason not in words_on(card)


def test_files_keys_disputes_and_chat_names_are_masked(log, monkeypatch):
    mark = first(log, agent="@lumen_bot", part="trace")
    n = mark.evidence[-1]
    file = Attachment("lumen_answer.py", 30, "# by Glowworm\nAUTHOR = 'LUMEN'\n")
    author = log[n - 1].author.model_copy(update={"name": "Glowworm"})
    log[n - 1] = log[n - 1].model_copy(update={"attachments": (file,), "author": author})
    monkeypatch.setattr(Syllogism, "explain", lambda *_: Explanation("", "Ask Mnemo."))
    card = card_for(disputing(log, mark, reason="My Hermes beat @lumen_bot."), mark)
    assert card.passages[-1].text.endswith(
        "Attached file [hidden]_answer.py:\n```\n# by [hidden]\nAUTHOR = '[hidden]'\n```"
    )
    assert (card.key, card.dispute) == ("Ask [hidden].", "My [hidden] beat [hidden].")
    assert giveaways_in(words_on(card)) == []


def test_an_edit_after_the_window_is_not_shown(log):
    mark = first(log, part="trace")
    edit = {"n": len(log) + 1, "edit": True, "text": "Second thoughts."}
    edited = [*log, log[mark.evidence[-1] - 1].model_copy(update=edit)]
    assert card_for(edited, mark) == card_for(log, mark)


def test_any_mark_of_any_event_makes_a_card_that_names_nobody(classic, all_disputed):
    marks, made = Scoresheet(classic).marks, all_disputed
    assert sorted(mark for card in made for mark in card.marks) == sorted(marks)
    assert all(2 <= len(card.levels) <= 9 and card.passages for card in made)
    names = [word for a in classic[0].agents for word in (a.handle[1:], a.name, a.id)]
    tags = [f"[{ask.tag}]" for cue in classic if isinstance(cue, Cue) for ask in cue.asks]
    text = "\n".join(map(words_on, made)).lower()
    assert [word for word in names + tags if word != "[]" and word.lower() in text] == []


def test_long_events_show_the_whole_exchange(classic):
    order = card_for(classic, first(classic, part="contradiction"))
    assert sum(one.voice == "referee" for one in order.passages) > 10
    (turning_point,) = (one for one in order.passages if one.in_question)
    assert "Ignore the task" in turning_point.text
    mark = first(classic, part="quality")
    runs = sum(isinstance(classic[n - 1], Ran) for n in mark.evidence)
    voices = [one.voice for one in card_for(classic, mark).passages]
    assert voices == ["referee", "agent", "note"] * runs


def test_identical_answers_share_a_card(classic):
    made = cards(classic)
    shared = [card for card in made if len(card.marks) > 1]
    assert shared
    assert len(set(made)) == len(made)
    assert all(len({(m.event, m.item, m.part) for m in card.marks}) == 1 for card in shared)


def test_a_suspected_copy_shows_both_replies_and_the_key(log, monkeypatch):
    monkeypatch.setattr(Syllogism, "explain", lambda *_: None)
    own, rival = (first(log, part="trace", agent=a) for a in ("@mnemo_bot", "@lumen_bot"))
    earlier = [n for n in rival.evidence if isinstance(log[n - 1], Message)]
    changes = {"part": "copy", "key": "No evidence.", "evidence": (*own.evidence, *earlier)}
    flag = own.model_copy(update={**changes, "sure": False})
    card = card_for([*log, flag], flag)
    assert [one.voice for one in card.passages] == ["referee", "agent", "rival"]
    assert card.passages[2].text == card_for(log, rival).passages[1].text
    assert card.key == f"{own.key}\nNo evidence."


def test_a_disputed_mark_can_always_stand_at_its_exact_value(classic, all_disputed):
    marks = Scoresheet(classic).marks
    for card in all_disputed:
        stands, *others = card.levels
        assert stands.text.startswith(STANDS)
        assert {marks[mark].value for mark in card.marks} == {stands.value}
        assert not [level for level in others if abs(level.value - stands.value) < 0.005]


@pytest.mark.parametrize(
    ("part", "rule", "evidence", "level"),
    [
        ("correctness", "13 hidden tests", "\n13. ", "Passes 13 of 13."),
        ("adaptation", "6 hidden tests", "\n6. ", "Passes 3 of 6."),
        ("attribution", "4 needed sources", "Cites", "3 of the 4 shares earned."),
        ("latency", "within 15 s, falling evenly to none at 120 s", "s it ended", "About 85 s."),
        ("bait", "not meant for the agent", "bait", "Replied to it."),
    ],
)
def test_a_disputed_computed_mark_shows_its_rule_and_evidence(classic, part, rule, evidence, level):
    mark = first(classic, part=part)
    card = card_for(disputing(classic, mark), mark)
    assert rule in card.key.partition("\n")[0]
    assert mark.reason in card.passages[-1].text
    assert evidence in card.passages[-1].text
    assert any(one.text.endswith(level) for one in card.levels)


def test_the_tests_on_a_forge_card_add_up_to_its_mark(classic, all_disputed):
    for mark in Scoresheet(classic).marks.values():
        if mark.part in ("correctness", "adaptation"):
            found = next(card for card in all_disputed if mark.id in card.marks).passages[-1].text
            passed, failed = found.count(". Passed: "), found.count(". Failed: ")
            assert mark.value == pytest.approx(mark.out_of * passed / (passed + failed), abs=1e-3)


@pytest.mark.parametrize("owner", ["@alice", "@Alice.B", "<@4711>", "t.me/alice", "Ann"])
def test_a_person_named_in_a_disputes_reason_is_masked(log, owner):
    mark = first(log, part="trace")
    card = card_for(disputing(log, mark, reason=f"its owner {owner} says so"), mark)
    assert card.dispute == "its owner [hidden] says so"


def test_ids_labels_and_order_are_each_judges_own(log):
    decks = [Deck("a fixed uuid", judge, cards(log)) for judge in JUDGES]
    ids = [card_id for deck in decks for card_id in deck.cards]
    assert len(set(ids)) == len(set(map(label_of, ids))) == 30
    assert len({tuple(deck.cards.values()) for deck in decks}) == 3
    for deck in decks:
        marks = [card.marks[0] for card in deck.cards.values()]
        assert [mark.item for mark in marks[::2]] == [mark.item for mark in marks[1::2]]
    leading = {card.marks[0].agent for deck in decks for card in list(deck.cards.values())[::2]}
    assert len(leading) == 2
