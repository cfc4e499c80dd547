"""A run on screen: what is drawn, and what keys do. Only `screen` and `board` know Textual."""
