"""The exception with which a run turns a control or an answer down."""


class Refused(Exception):
    """A control or an answer makes no sense at this moment. The message says why, in words for the person."""
