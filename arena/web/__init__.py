"""The pages: live view, replay, exports, judging and reports. No rules live here."""
