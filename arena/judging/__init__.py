"""Blind judging: cards, masking, spreadsheets and the model judge."""
