"""The procedure model and its rules. Everything here is pure: no files and no clock."""
