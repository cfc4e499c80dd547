"""The settings: what they are, how they are read, and the errors that an operator sees."""
