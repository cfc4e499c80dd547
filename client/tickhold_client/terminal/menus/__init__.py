"""What the main menu leads to, each written as a conversation with the user."""
