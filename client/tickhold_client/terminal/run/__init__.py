"""A run on screen, without Textual: what is drawn, and what keys do."""
