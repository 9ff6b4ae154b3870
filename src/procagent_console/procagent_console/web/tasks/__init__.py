"""The routes of the console's Tasks place."""
