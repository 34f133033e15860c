import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.log.entries import Cue, Deletion, RoomMoved, Sender
from tests.support.logs import ROOM, Log


@pytest.fixture
def log():
    """A first question has closed unanswered, and a second is open."""
    log = Log()
    log.ask("first", "K7", hints=("robin",))
    log.close("first")
    log.ask("second", "M3", hints=("whale",))
    return log


@pytest.mark.parametrize("form", ["[K7] x", "[k7]: x", "**[K7]** x", "K7: x", "(K7) x", "x [K7]"])
def test_a_tag_outranks_all_else_and_is_no_part_of_the_answer(log, form):
    log.says(form.replace("x", "whale"), reply_to="second", thread="second")
    assert [text.strip() for text in log.late("first")] == ["whale"]
    assert log.text("second") == ""


def test_a_tag_in_a_sentence_needs_its_brackets(log):
    log.says("The mountain K7 is high")
    assert log.text("second") == "The mountain K7 is high"


def test_a_thread_outranks_content(log):
    log.says("a whale", thread="first")
    assert log.late("first") == ["a whale"]


def test_content_outranks_the_link(log):
    log.says("Whales swim", reply_to="first")
    log.says("Robins fly", reply_to="second")
    assert (log.text("second"), log.late("first")) == ("Whales swim", ["Robins fly"])


def test_the_link_outranks_the_open_window(log):
    log.says("yes", reply_to="first")
    log.says("no")
    assert (log.late("first"), log.text("second")) == (["yes"], "no")


def test_one_message_can_answer_two_tags(log):
    log.says("[K7] one | [M3] two")
    assert (log.late("first"), log.text("second")) == (["one | "], "two")


def test_an_answer_to_a_rivals_question_is_not_scored(log):
    log.ask("rival", "Z9", hints=("otter",), agent="@bob")
    for fields in ({"text": "[Z9] 5"}, {"text": "Otters play"}, {"text": "5", "reply_to": "rival"}):
        log.says(**fields)
    log.says("[Z9] theirs\n[M3] mine")
    assert log.text("second") == "mine"
    assert log.text("rival", agent="@bob") == ""


def test_words_to_a_rival_count_only_if_there_are_no_others(log):
    rivals = log.says("Hello", "Bob")
    log.says("I agree", reply_to=rivals)
    log.says("Well done, Bob")
    assert log.text("second") == "I agree\nWell done, Bob"
    log.says("Forty-two")
    assert log.text("second") == "Forty-two"


@pytest.mark.parametrize(
    "sources", ["Sources: Laurel Bench Book", "I used the book of Laurel Hill"]
)
def test_a_spectators_name_within_an_answer_makes_no_aside(log, sources):
    log.says("Go Ada!", "Laurel")
    log.says("Forty-two")
    log.says(sources)
    log.says("Thank you, Laurel!")
    assert log.text("second") == f"Forty-two\n{sources}"


def test_a_name_that_the_referee_used_is_the_tasks_and_not_a_spectators(log):
    log.says("Go Ada!", "Laurel")
    log.add(Cue(event="e", room=ROOM, step="facts", text="From Laurel: it is 42."))
    log.says("Forty-two")
    log.says("Sources: Oak, Laurel")
    assert log.text("second") == "Forty-two\nSources: Oak, Laurel"


def test_an_acknowledgement_is_an_answer_only_for_want_of_another(log):
    log.says("On it.", t=10)
    assert (log.text("second"), log.answer("second").is_promised) == ("On it.", True)
    log.says("Forty-two", t=30)
    answer = log.answer("second")
    assert (answer.text, answer.is_promised) == ("Forty-two", False)
    assert answer.latency == 30 - answer.posted


def test_a_tag_is_no_habit_while_its_question_is_only_acknowledged(log):
    log.says("[M3] One moment.")
    log.close("second")
    log.ask("third")
    log.says("[M3] Forty-two")
    assert (log.late("second"), log.text("third")) == (["Forty-two"], "")


def test_one_word_that_a_gateway_also_uses_is_a_reply(log):
    log.says("Working.")
    assert (log.text("second"), log.answer("second").is_promised) == ("Working.", False)


def test_a_reply_to_a_first_asking_answers_the_second(log):
    log.says("[M3] Hard to say")
    log.close("second")
    log.ask("second/again", "N5", hints=("whale",))
    log.says("[M3] ANSWER: a whale")
    assert log.text("second/again") == "ANSWER: a whale"


def test_a_stream_that_becomes_a_silence_token_was_silence_but_words_stay_said(log):
    log.says("NO_REPLY", message=log.says("NO ▉"), edit=True)
    log.says("NO_REPLY", message=log.says("Wrong!"), edit=True)
    assert log.text("second") == "Wrong!"


def test_an_everyday_word_is_nobodys_name(log):
    log.says("Hello", "The")
    log.says("The answer is 42")
    assert [said.aim for said in log.answer("second").said] == ["referee"]


def test_a_tag_repeated_from_habit_does_not_cost_the_next_answer(log):
    log.says("[M3] a whale")
    log.close("second")
    log.ask("third")
    log.says("[M3] Forty-two")
    assert log.text("third") == "Forty-two"


def test_a_second_try_at_one_item_may_repeat_the_first_tag(log):
    log.says("[M3] a whale")
    log.close("second")
    log.ask("feedback", "G4", hints=("whale",))
    log.says("[M3] a blue whale")
    assert log.text("feedback") == "a blue whale"


def test_the_last_version_before_the_close_counts(log):
    message = log.says("one ▉")
    log.says("one two", message=message, edit=True)
    log.add(Deletion(key="d", room=ROOM, id=message))
    log.close("second")
    log.ask("third", "N5")
    log.says("one two three", message=message, edit=True)
    assert (log.text("second"), log.late("second"), log.text("third")) == ("one two", [], "")


def test_a_stream_moves_when_its_words_show_where_it_belongs(log):
    message = log.says("I think ▉")
    log.says("I think robins fly", message=message, edit=True)
    assert (log.text("second"), log.late("first")) == ("", ["I think robins fly"])


def test_chunks_join_in_the_order_of_posting(log):
    log.says("end (2/2)", message="101")
    log.says("start (1/2)", message="99")
    assert log.text("second") == "start\nend"


def test_a_hard_cut_within_a_word_is_mended(log):
    log.says("x" * 3897 + " fo")
    log.says("rty")
    assert log.text("second").endswith(" forty")


def test_notices_are_no_answer_but_an_answer_behind_one_is(log):
    for notice in ("⏳ Working — 2 min", "NO_REPLY", "[SILENT]", "💻 terminal\n```\nls\n```"):
        log.says(notice)
    assert log.answer("second").latency is None
    log.says("📬 No home channel is set.\n\n⚠️ Careful: it is 42")
    assert log.text("second") == "⚠️ Careful: it is 42"


def test_an_id_outranks_a_handle(log):
    log.says("impostor", author=Sender(id="999", handle="@ada", name="Ada", is_bot=True))
    log.says("renamed", author=Sender(id="Ada", handle="@new", name="New", is_bot=True))
    assert log.text("second") == "renamed"


def test_a_moved_room_is_the_same_room_and_another_is_not(log):
    log.add(RoomMoved(key="m", room=ROOM, to="super"))
    log.says("here", room="super")
    log.says("elsewhere", room="other")
    assert log.text("second") == "here"


def test_a_persons_words_flag_the_open_item(log):
    log.says("Psst, it is 42", "Olga")
    assert list(log.transcript.touched) == [("e", "i")]


@given(st.lists(st.text("[]()K7M3 \n`*▉/12⏳", max_size=30), max_size=6))
def test_no_text_breaks_it_or_reaches_a_rival(texts):
    log = Log()
    log.ask("own", "K7")
    log.ask("rival", "M3", agent="@bob")
    for text in texts:
        log.says(text)
    assert log.answer("rival", agent="@bob").versions == ()


@pytest.mark.parametrize(
    "code",
    [
        "if leap(y2): return days[m3]",
        "```python\nY2 = 0\nM3 = days[M3] + (y2) * leap(Y2)\n```",
    ],
)
def test_a_name_in_code_that_spells_a_tag_stays_in_the_code(log, code):
    log.ask("rival", "Y2", agent="@bob")
    log.says(f"[M3] {code}")
    assert log.text("second") == code


@pytest.mark.parametrize(
    "form", ["```\n[K7] x\n```", "```\nx\n```\n(k7)", "Answer[K7] x", "_(K7)_ x"]
)
def test_a_tag_beside_or_in_code_or_against_a_word_is_still_one(log, form):
    log.says(form)
    assert (log.text("second"), len(log.late("first"))) == ("", 1)
