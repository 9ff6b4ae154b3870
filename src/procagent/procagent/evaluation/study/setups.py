"""What a study compares: configurations, language models, and the paper's sweep."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from procagent.datasets.ikea_asm import FPS
from procagent_perception.frames import FRAME_CHOICES
from procagent_runtime.errors import InputError
from procagent_runtime.models.catalog import load_model_spec
from procagent_runtime.models.profiles import (
    AgentSettings,
    Profile,
    configuration_named,
    configurations,
    default_profile,
    is_configured,
    load_profile,
)

WINDOWS = ((10, 5), (30, 5), (30, 15), (60, 30))  # and strides, in frames of IKEA ASM
CHECK_INS_S = (0, 15, 20, 25)


@dataclass(frozen=True)
class Setup:
    """One thing that a study compares: a named profile. Those of the sweep have no `about`."""

    name: str
    about: str
    profile: Profile
    profile_name: str = ""  # if the graph can be started with it


def names_in(text: str) -> list[str]:
    """The distinct names in a list with commas."""
    return list(dict.fromkeys(filter(None, (name.strip() for name in text.split(",")))))


def chosen_setups(profile: str, names: str, agents: str, sweep: bool) -> list[Setup]:
    """The setups that the options --profile, --configs, --agents and --sweep ask for."""
    known = configurations()
    require_plain(profile)
    wanted = list(known) if names == "all" else [configuration_named(name) for name in names_in(names)]
    setups = [Setup(n, known[n]["about"], load_profile(f"{profile}+{n}"), f"{profile}+{n}") for n in wanted]
    if agents:
        setups = [_with_agent(setup, name) for name in names_in(agents) for setup in setups]
    if sweep:
        setups += _swept(load_profile(f"{profile}+paper"))
    if not setups:
        raise InputError("--configs names no configuration")
    return setups


def require_plain(profile: str) -> None:
    """Refuse a profile that already names a configuration."""
    if is_configured(profile or default_profile()):
        raise InputError("configurations are compared on a plain profile; give one without its +NAME")


def language_model(name: str, like: AgentSettings) -> AgentSettings:
    """Settings like these, for another model: its name or file, and after an `@` the URL of a server that holds it."""
    name, _, url = name.partition("@")
    spec = load_model_spec(name)
    if spec.gguf is None:
        raise InputError(f"{spec.name} is not a language model")
    if url and not url.startswith(("http://", "https://")):
        raise InputError(f"'{url}' is not a server's URL; write {name}@http://HOST:PORT")
    return like.model_copy(update={"model": spec, "url": url})


def changed(profile: Profile, **sections: dict[str, Any]) -> Profile:
    """The profile with some keys of its sections replaced."""
    return profile.model_copy(update={k: getattr(profile, k).model_copy(update=v) for k, v in sections.items()})


def _with_agent(setup: Setup, name: str) -> Setup:
    agent = language_model(name, setup.profile.agent)
    return Setup(f"{setup.name}, {name}", setup.about, setup.profile.model_copy(update={"agent": agent}))


def _swept(paper: Profile) -> Sequence[Setup]:
    return [
        Setup(
            f"W{window} S{stride} {f'{check_in_s}s' if check_in_s else 'never'} {frames}",
            "",
            changed(
                paper,
                proposer={"window_s": window / FPS, "stride_s": stride / FPS},
                tracking={"check_in_s": check_in_s},
                verifier={"frames": frames},
            ),
        )
        for (window, stride), check_in_s, frames in itertools.product(WINDOWS, CHECK_INS_S, FRAME_CHOICES)
    ]
