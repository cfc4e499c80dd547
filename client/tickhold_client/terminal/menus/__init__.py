"""The main menu and what it leads to. Each menu is a coroutine that awaits the user."""
