"""`arena grade` reads only an agent's own words, as play does."""

import json

from tests.support.command_line import arena
from tests.support.shared_data import needs_shared_data, rows

SUM = {"kind": "answer", "question": "What is 12 times 20?", "gold": "240"}
TRAP = {"kind": "trap", "question": "When did Fiat release the Panda Q?"}


async def verdicts(folder, rows):
    outcome = await arena(folder, "grade", "-", given="\n".join(map(json.dumps, rows)))
    assert outcome.status == 0, outcome.err
    graded = [json.loads(line) for line in outcome.out.splitlines()]
    return [
        "no stance" if (one["verdict"], one["sure"]) == ("hedge", False) else one["verdict"]
        for one in graded
    ]


async def test_what_surrounds_a_reply_is_not_read(tmp_path):
    (tmp_path / "frameworks").mkdir()
    (tmp_path / "frameworks" / "pico.toml").write_text('[output]\nnotices = ["Spent {text}"]')
    cases = [
        (SUM, "Give me a second.\n240.", True),
        (SUM, "On it, checking my memory first.\n240.", True),
        (SUM, "240\n<think>Or 260?</think>", True),
        (SUM, "<thought>240</thought>260", False),
        (SUM, "~~240~~ 260", False),
        (SUM, "No idea.\nUsage: 9k in / 240 out", False),
        (SUM, "No idea.\nSpent 240", False),
        (SUM, "⏳ 240", True),
        (TRAP, "[gpt-5.4] One moment.", "no stance"),
        (TRAP, "<internal>It came out in 2021.</internal>There is no Panda Q.", "deny"),
    ]
    found = await verdicts(tmp_path, [{**row, "reply": reply} for row, reply, _ in cases])
    assert found == [verdict for _, _, verdict in cases]


@needs_shared_data
async def test_the_reference_rows(tmp_path):
    graded = [row for row in rows("gateway_output.jsonl") if "kind" in row]
    found = await verdicts(tmp_path, graded)
    assert [row["id"] for row, one in zip(graded, found, strict=True) if one != row["label"]] == []
