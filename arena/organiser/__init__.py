"""What an organiser does. Commands in the terminal and in the chat both call this."""
