"""The screens around a run: the menu, forms and lists."""
