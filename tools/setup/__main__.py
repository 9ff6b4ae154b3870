"""Sets the workspace up, or with the argument `llama-server` or `system` only that. `demo` and `rest` are demo.py's."""

import sys

from . import system, workspace
from .shell import ROOT, SetupError, wait_for_others


def main() -> None:
    sys.path.insert(0, str(ROOT / "src/procagent_runtime"))
    from procagent_runtime.errors import InputError

    from . import demo, llama

    workspace.forget_own_paths()
    try:
        if sys.argv[1:] == ["demo"]:
            sys.exit(demo.run_demo())
        if sys.argv[1:] == ["rest"]:
            sys.exit(demo.install_rest())
        wait_for_others()
        if sys.argv[1:] == ["llama-server"]:
            llama.install_server()
        elif sys.argv[1:] == ["system"]:
            system.install()
        else:
            workspace.install()
            llama.install_bindings()
    except (SetupError, InputError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


main()
