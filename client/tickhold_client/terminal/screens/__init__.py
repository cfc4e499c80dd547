"""The widgets and screens that show things. They decide nothing."""
