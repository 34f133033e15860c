import re

import pytest

from tests.support.shared_data import needs_shared_data, rows
from tests.support.traffic import NAMES, heard


@needs_shared_data
@pytest.mark.parametrize("name", NAMES)
async def test_real_gateways_are_accepted_and_heard(name):
    timeline = await heard(name)
    delivered = [message for _, side, message in timeline if side == "delivered"]
    recorded = [row["delivered"] for row in rows(f"traffic/{name}.jsonl") if "delivered" in row]
    assert [message.text for message in delivered] == recorded
    latest = {message.id: message for _, side, message in timeline if side == "agent"}
    assert {m.reply_to for m in latest.values()} <= {None, *latest, *(m.id for m in delivered)}
    said = "\n".join(message.text for message in latest.values())
    assert "Answer 1: forty-two (f=0.9, c=0.729)." in said
    assert " ".join(f"word{n}" for n in range(40)) + " END." in said
    assert set(re.findall(r"Paragraph (\d+)", said)) == {str(n) for n in range(11)}
    assert "f1*f2*c1*c2" in said
    assert "```python\ndef f(x):\n    return x * 2\n```" in said
