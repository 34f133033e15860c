"""Everyday word problems with two numbers."""

import re

_UNITS = {("minutes", "hours"): 60, ("hours", "days"): 24, ("days", "weeks"): 7}


def solve(question: str) -> int | None:
    text = question.lower()
    units = re.search(r"how many (\w+) are there in (\d+) (\w+)", text)
    if units and (factor := _UNITS.get((units[1], units[3]))):
        return int(units[2]) * factor
    numbers = sorted(int(number) for number in re.findall(r"\b\d{1,9}\b", text))
    if len(numbers) != 2:
        return None
    small, large = numbers
    if re.search(r"\b(?:evenly|equally|divided)\b", text):
        return large // small if small else None
    if re.search(r"\b(?:each|per|times)\b", text):
        return large * small
    if re.search(r"\b(?:left|remain|short|difference|higher|minus)\b", text):
        return large - small
    return large + small
