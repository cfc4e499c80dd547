"""Running worlds, the ticker that drives them, and who is attached to each."""
