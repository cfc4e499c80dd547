"""The rules of the Game contract that only play can check. `check-game` runs them."""
