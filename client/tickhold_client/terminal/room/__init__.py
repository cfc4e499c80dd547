"""The room that the client is in: its state, chat and bots, and the text that shows them."""
