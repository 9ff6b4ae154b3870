"""The errors that the packages share, and the exit statuses by which a node reports them to its launcher.

None of them is shown as a traceback.
"""

GAVE_WAY = 3  # the exit status of learning that has stopped for a run
BAD_INPUT = 2  # the exit status after an InputError
RESTART = 75  # the exit status after a RestartRequested; EX_TEMPFAIL of sysexits.h
SUPERVISED = "_PROCAGENT_SUPERVISED"  # set in the environment of a node whose launcher acts on these statuses


class InputError(Exception):
    """A file, setting or device is wrong or missing. The message names it, the place and the cause."""


class ModelError(Exception):
    """A loaded model or a model server gave no usable answer."""


class RestartRequested(Exception):
    """The node needs a new process: a model hangs in native code, or PortAudio must list the devices again.

    Raise it on the executor's thread. procagent/bringup/respawn.py says what happens next.
    """
