"""The routes of the console's History place."""
