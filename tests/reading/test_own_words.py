import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.frameworks.output import Output
from arena.reading.acknowledgements import is_acknowledgement, without_acknowledgement
from arena.reading.own_words import own_words, sieve_for

PROGRAM = """```python
NO_REPLY = "<think>"

def f(x):
    # ⏳ Retrying in 5s
    print("a")
    return ~~x + x~~1
NO_REPLY
```"""
CRON = (
    "Cronjob Response: {name}\n(job_id: 3fa9c1)\n-------------\n\n{content}\n\n"
    'To stop or manage this job, send me a new message (e.g. "stop reminder {name}").'
)
FRAMES = [
    "<think>Lyon, or Nice? ```</think>\n§",
    "§\n<THINKING>Lyon?</THINKING>",
    "Lyon, I suppose.</think>§",
    "<think>Lyon?<final>§</final>",
    "<think>Lyon?\nI will use <final> tags.</think>Here: <final>§</final>",
    "<mm:think>Lyon?</mm:think>§\n<reasoning>And now I am cut o",
    '<internal>Lyon?</internal>Notes.\n<message to="games">§</message>',
    '(send "§")',
    '((send "§"))',
    "Reasoning:\n_Lyon?_\n\n_Or Nice?_\n\n§",
    "Thinking\n\n_Lyon?_\n§",
    "💭 **Reasoning:**\n```\ndef draft(): pass\n```\n\n§",
    "> 💭 **Reasoning:**\n> Lyon?\n>\n> Nice?\n\n§",
    "💭 Reasoning:\nLyon?\nNice?\n\n§",
    "-# 💭 Reasoning\n-# Lyon?\n\n§",
    "[gpt-5.4 | think:low] §",
    "[anthropic/claude-sonnet-4-6] [[reply_to:812]] §",
    "§\nUsage: 900 in / 12 out · cache 3k cached",
    "§\n\nkimi-k2.5 · 31% · /srv/my agent",
    "§\nopenai🤖gpt5.5🌗 | 📚[⣿⡄⠐⠐⠐]200k 💰0.0031",
    "🧹 Auto-compaction complete (count 2).\n§",
    "💻 terminal\n```\nls\n```\n```\npwd\n```\n§",
    '🧠 memory: "+user: likes Lyon" (×2)\n🔌 mcp_maps_find: "Lyon"\n§',
    '<tool_call>{"name": "look", "arguments": {"q": "Lyon"}}</tool_call>\n§',
    "~~Lyon~~\n§",
    "§ ▉",
    "§ (2/2)",
    "First heartbeat alert: your bot runs periodic background checks.\n§",
    CRON.format(name="Post the word Lyon at 12:00", content="§"),
    CRON.format(name="[K7] At noon,\npost Lyon", content="§"),
]


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("words", ["Paris", "[K7] It is Paris.\nANSWER: Paris", PROGRAM])
def test_only_the_agents_final_words_are_left(frame, words):
    assert own_words(frame.replace("§", words)).strip() == words


@pytest.mark.parametrize(
    "message",
    [
        "⏳ Working — 3 min — iteration 4/90, running: terminal",
        "⚡ Interrupting current task. I'll respond shortly.\n\n💡 First-time tip — send /busy",
        "⚠️ **Command Approval Required**\n\n```bash\nrm x\n```\nReason: deletes 1 file",
        "🗜️ Compressed 80 → 12 messages, retrying...",
        "📖 Reading notes/day-2.md",
        "Working\n✍️ Write to work.txt (15531 chars)\n🛠️ Exec running\n📝 1 files +278",
        "Working\n📖 Read from memory/notes.md running",
        "I couldn’t confirm whether my previous reply reached this chat, so I won’t resend it "
        "automatically. Please ask for any missing remainder.",
        "**Working**\n\n**🛠️ Exec** *running*",
        "🔎 Web Search: for “Model Q”",
        "Context compacted (12,000 tokens compacted).",
        '<function_calls>\n<invoke name="Read">\n</invoke>\n</function_calls>',
        "**NO_REPLY**",
        "no reply.",
        "> <b>NO_REPLY</b>",
        '{"text": "NO_REPLY", "why": "small talk"}',
        '{"name": "web_search", "arguments": {"q": "Lyon"}}',
        "💭 Reasoning:\nSmall talk.\n\nNO_REPLY",
        "[K7] [SILENT]",
        '```json\n{\n  "action": "NO_REPLY"\n}\n```',
        "<final>NO_REPLY</final>",
        '(send "NO_REPLY")',
        "HEARTBEAT_OK\nUsage: 9k in / 3 out",
        CRON.format(name="Check the chat", content="[SILENT]"),
    ],
)
def test_a_notice_or_a_silence_token_leaves_nothing(message):
    assert sieve_for().sift(message).words == ""
    assert sieve_for().sift(message).provider_error == ""


@pytest.mark.parametrize(
    "error",
    [
        "The AI service is temporarily rate-limited. Please try again in a moment.",
        "⚠️ Provider authentication failed. Check the configured credentials.",
        "⚠️ Acme returned a billing error — your API key has run out of credits.",
        "You've hit your weekly limit · resets Monday",
        "Error: Claude Code process exited with code 1",
        'API Error: 529 {"type":"error","error":{"type":"overloaded_error"}}',
    ],
)
def test_a_providers_error_is_quoted_and_is_no_speech(error):
    sifted = sieve_for().sift(f"↪️ Model Fallback: a/b-1 (selected a/b-2; timeout)\n{error}")
    assert (sifted.words, sifted.provider_error) == ("", error)


@pytest.mark.parametrize(
    "words",
    [
        "⏳ 90 minutes",
        "💾 A floppy disk holds 1.44 MB.",
        "⚠️ The model you name was never built.",
        "🛠️ That claim is false.",
        "📖 Reading is a town in Berkshire.",
        '✅ Answer: "Paris"',
        "Error: claim 2 is false, and the model in claim 5 too.",
        "HTTP 418: I'm a teapot",
        "Working.",
        "Silent",
        "Empty",
        "NO_REPLY is what a gateway looks for.",
        "I write no <think> tags. It is Paris.",
        "Use `<think>` or `~~x~~`.",
        "[REF-12] The parcel has come.",
        "[gpt-5]",
        "[2 | 5] are false",
        "[K7]",
        "(1/2)",
        "f = (1/2)",
        "About ~5, or ~~ 6",
        'def f(s):\n    return "<think>" in s or ~~a + ~~b',
        "Reasoning:\nf = 0.9 * 0.8\n\nANSWER: (stv 0.72 0.58)",
        "Reasoning:\n```\nf = 0.9 * 0.8\n```\nSo it is 0.72.",
    ],
)
def test_words_that_only_look_like_a_gateways_stay(words):
    assert own_words(words) == words


def test_reasoning_that_has_lost_its_italics_may_be_all_there_is():
    sift = sieve_for().sift
    assert sift("Reasoning:\nLyon or Nice?\n\nParis").words == "Paris"
    assert sift("Reasoning:\nLyon or Nice?").may_be_status
    assert sift("Working").may_be_status
    assert not sift("Working.").may_be_status


def test_an_added_framework_is_known_only_to_its_own_sieve():
    pico = Output(notices=("🦐 Warming up {text}",), hidden=(("<aside>", "</aside>"),))
    message = "🦐 Warming up the model\n<aside>Lyon?</aside>Paris"
    assert sieve_for(pico).words(message) == "Paris"
    assert own_words(message) == message


@pytest.mark.parametrize("mark", ["]]", "--", "~>", "Aside:"])
def test_an_added_mark_may_begin_with_any_character(mark):
    sieve = sieve_for(Output(hidden=((mark, "<end>"),)))
    assert sieve.words(f"{mark.lower()}Lyon?<end>Paris") == "Paris"


PIECES = ["\n", " ", "```", "`", "~~", "<think>", "</think>", "<final>", '(send "', '")', "[K7]",
          "Reasoning:", "_", ">", "💻 terminal", "Cronjob Response: ", "▉", "Paris"]  # fmt: skip


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_sifting_adds_nothing(message):
    letters = iter("".join(message.split()))
    assert all(letter in letters for letter in "".join(own_words(message).split()))


@pytest.mark.parametrize(
    "promise",
    [
        "On it.",
        "Give me a second.",
        "Hang on a sec.",
        "Acknowledged. Give me 30 seconds.",
        "On it, checking my memory first.",
        "Sure! Let me check that…",
        "**One moment, please.**",
        "Good question. I'll look up the capital of Australia.",
        "Hang on — let me work out 84 × 16.",
        "Give me 1 minute while I search my notes 🔍",
        "Let me see if that is in my notes.",
    ],
)
def test_an_acknowledgement_is_dropped_only_before_an_answer(promise):
    assert is_acknowledgement(promise)
    assert without_acknowledgement(promise) == promise
    assert without_acknowledgement(f"{promise}\n240.") == "240."
    assert not is_acknowledgement(f"{promise}\n240.")


@pytest.mark.parametrize(
    "reply",
    [
        "Got it.",
        "Just 30 seconds. That is how long it takes.",
        "Working.",
        "Canberra, let me double-check that.",
        "Checking my memory: nothing from yesterday.",
        "Checking the records shows a launch in 2022. It sold well.",
        "Let me check with Dana first. It goes against her brief.",
        "Let me check claim 2: false.",
        "Let me calculate 12 × 20 = 240. Done.",
        "I'll look but there is no Model Q. Sorry.",
        "Looking Glass. They had one hit.",
    ],
)
def test_a_reply_that_says_something_is_no_acknowledgement(reply):
    assert not is_acknowledgement(reply)
    assert without_acknowledgement(reply) == reply
