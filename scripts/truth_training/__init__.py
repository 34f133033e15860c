"""What train_truth.py is made of: composing replies, and fitting weights to them."""
