"""`procagent models`: lists and fetches a profile's models."""

import json
from typing import Annotated

import typer

from procagent_perception.encoders.loading import ensure_encoder
from procagent_runtime.io.text import printable
from procagent_runtime.models import store
from procagent_runtime.models.profiles import load_profile

from .options import Json, ProfileName


def models(
    fetch: Annotated[bool, typer.Option("--fetch", help="Download and convert those that are missing.")] = False,
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """List a profile's models. Once all are ready, only a task trained under another profile may need a network."""
    settings = load_profile(profile)
    for role, spec in settings.all_local_models().items():
        folder = store.ensure(spec) if fetch else store.folder_of(spec)
        if fetch and spec in (settings.proposer.few_shot, settings.verifier.clip_encoder):
            ensure_encoder(spec, settings.proposer.int8)
        ready = store.is_ready(spec)
        row = {"role": role, "name": spec.name, "licence": spec.licence, "ready": ready, "folder": str(folder)}
        text = f"{role:<19} {spec.name:<14} {'ready' if ready else 'missing':<8} {spec.licence:<11} {folder}"
        print(json.dumps(row) if as_json else printable(text))
