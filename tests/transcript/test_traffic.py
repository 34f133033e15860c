"""The recorded traffic of real gateways gives the answers that their scripted model gave."""

import re

import pytest

from adapters.chat import Edit
from tests.support.logs import Log
from tests.support.shared_data import DATA, needs_shared_data
from tests.support.traffic import NAMES, heard


async def answers_in(name):
    """Each prompt's answer. The prompts had no tags, and each window ends with the next prompt."""
    log, steps = Log(), []
    for t, side, message in await heard(name):
        prompt = re.search(r"K_([A-Z]+)_(\d+)", message.text)
        if side == "agent":
            fields = {"edit": isinstance(message, Edit), "reply_to": message.reply_to}
            log.says(message.text, message=message.id, t=t, **fields)
        elif prompt and prompt[0] not in steps:
            if steps:
                log.close(steps[-1])
            steps.append(prompt[0])
            hint = "lorem ipsum" if prompt[1] == "LONG" else f"Answer {prompt[2]}"
            log.ask(prompt[0], hints=(hint,), message=message.id, t=t)
    return {step: (log.text(step) + "\n" + "\n".join(log.late(step))).strip() for step in steps}


@needs_shared_data
@pytest.mark.parametrize("name", NAMES)
async def test_answers_and_nothing_else(name):
    answers = await answers_in(name)
    recording = (DATA / "traffic" / f"{name}.jsonl").read_text("utf-8")
    assert len(answers) == 15
    for step, text in answers.items():
        _, kind, n = step.split("_")
        if kind == "STREAM":
            assert text.split() == [*(f"word{i}" for i in range(40)), "END."]
        elif kind == "LONG":
            assert re.findall(r"Paragraph (\d+)", text) == [str(i) for i in range(11)]
            assert not re.search(r"▉|\(\d/\d\)", text)
        elif kind == "TABLE":
            assert text.startswith("Result")
            assert text.endswith("```python\ndef f(x):\n    return x * 2\n```")
        elif f"Answer {n}:" in recording:
            answer = f"Answer {n}: forty-two (f=0.9, c=0.729)."
            assert text.removeprefix("Let me check that.\n") == answer
        else:
            assert text == "", step  # silence, a failure, or a prompt that the gateway dropped
