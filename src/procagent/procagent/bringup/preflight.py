"""Finds whatever would stop the graph, and fetches its models, before any node starts."""

import os
from dataclasses import replace
from pathlib import Path

from procagent.jobs.destinations import check_new, check_writable
from procagent.jobs.progress import note
from procagent.offline.inputs import proposer_task_of
from procagent_agent.speech.opening import check_sink, check_source
from procagent_console.web.address import Address
from procagent_console.web.tls import identity_for
from procagent_fsm.engine.run import Tracking
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.records.identity import clean_name, kept_media
from procagent_fsm.records.pool import pool_from_environment
from procagent_perception.encoders.loading import ensure_encoder
from procagent_perception.proposer.proposer import load_head
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from procagent_runtime.host.devices import BROWSER
from procagent_runtime.host.network import exposure
from procagent_runtime.host.startup import starts_plainly
from procagent_runtime.models import store
from procagent_runtime.models.catalog import ModelSpec
from procagent_runtime.models.profiles import Profile, load_profile

from .graph import CAPTURE, OFF, REPLAY, SCENARIO, STATION, TASK, GraphOptions, describe_graph


def prepare(options: GraphOptions, waits_for_large_models: bool = True) -> GraphOptions:
    """Checks the options and fetches their models. Raises InputError for whatever would stop the graph.

    Returns the options as they can be met: with no proposer if nothing needs one, and no camera if there is none.
    Unless it `waits_for_large_models`, a task does without the language and vision models if one is not installed.
    """
    settings = load_profile(options.profile)
    if cause := exposure(os.environ):
        note(f"warning: {cause}")
    models: dict[str, list[ModelSpec]] = {"listener": [settings.listener.model], "speaker": [settings.speaker.model]}
    models["verifier"] = models["capture"] = [] if settings.verifier.url else [settings.verifier.model]
    trained: ModelSpec | None = None
    clip_encoder: ModelSpec | None = None
    is_judged = False
    untrained = [settings.proposer.zero_shot] if settings.proposer.untrained == "zero_shot" else []
    if options.keeps_records:
        _check_records(options, settings)
    if options.record_to:
        check_new(Path(options.record_to).expanduser())
    if options.mode in (CAPTURE, STATION):
        check_writable(Path(settings.capture.with_root(options.output_root).output_root) / "sessions")
    if options.mode == STATION:
        Tracking.of(settings, options.tracker, options.strictness)
        if not Path(options.tasks).expanduser().is_dir():
            raise InputError(f"{options.tasks}: there is no such folder of tasks")
        models["proposer"], trained = untrained, settings.proposer.few_shot
        clip_encoder = settings.verifier.clip_encoder
        options = replace(options, scans=True)
    elif options.mode != CAPTURE:
        task = load_task(options.task, options.guides or settings.replay.guides)
        if not options.allow_draft:
            task.require_approval()
        task.require_variants(options.variant)
        task = task.without_camera() if options.camera_off else task
        options = replace(options, scans=task.procedure.needs_scanner, is_guide=bool(task.procedure.guide))
        is_judged = task.procedure.needs_language_model
        Tracking.of(settings, options.tracker, options.strictness)
        if task.procedure.needs_proposer:
            head = load_head(proposer_task_of(task))
            models["proposer"] = [head.info.encoder] if head else untrained
            trained = head.info.encoder if head and not head.tuned else None
            clip_encoder = head.info.clip_encoder if head else None
        elif options.mode == TASK:
            options = replace(options, mode=REPLAY)
    if options.mode != SCENARIO:
        options = _with_camera_checked(options, settings)
    models["agent"] = [settings.agent.embedder, *_language_model(options, settings, is_judged)]
    if not (waits_for_large_models or is_judged or settings.agent.relies_on_model):
        large = [model for model in (*models["agent"], *models["verifier"]) if model.gguf]
        if not all(store.has_llama_cpp() and store.is_ready(model) for model in large):
            options, models["agent"] = replace(options, large_models=False), [settings.agent.embedder]
    nodes = {spec.executable for spec in describe_graph(options)}
    needed = [model for node in sorted(nodes) for model in models.get(node, ())]
    if (first := next((model for model in needed if model.gguf), None)) and not store.has_llama_cpp():
        raise InputError(f"{first.name} needs llama-cpp-python, which is not installed yet; run `make setup`")
    if "console" in nodes or options.console == OFF:
        _check_console(options, settings)
    if "listener" in nodes:
        check_source(options.microphone)
    if "speaker" in nodes:
        check_sink(options.loudspeaker)
    for encoder in filter(None, (trained, clip_encoder if settings.verifier.consulted == "earned" else None)):
        if not options.camera_off:
            ensure_encoder(encoder, settings.proposer.int8)
    for model in needed:
        store.ensure(model)
    return options


def source_of(options: GraphOptions) -> Source:
    return Source(options.camera, options.video, options.bag, options.topic)


def _language_model(options: GraphOptions, settings: Profile, is_judged: bool) -> list[ModelSpec]:
    """The agent's language model, if it may be loaded. A station may be asked to run a guide."""
    has_a_use = settings.agent.tasks_use_model or is_judged or options.mode == STATION or starts_plainly()
    return [settings.agent.model] if has_a_use and not settings.agent.url else []


def _check_records(options: GraphOptions, settings: Profile) -> None:
    """Only what was given wrongly. A disk or a server that fails never keeps anyone from working."""
    clean_name(options.operator, "operator's name")
    clean_name(options.serial, "serial number")
    kept_media(settings.records, options.keep)
    pool_from_environment()


def _check_console(options: GraphOptions, settings: Profile) -> None:
    if options.console == OFF:
        if options.mode == STATION or BROWSER in (options.camera, options.microphone, options.loudspeaker):
            raise InputError("choosing tasks, and the browser's devices, need the console, so it cannot be off")
        return
    address = Address.parse(options.console)
    address.listen().close()
    if identity := identity_for(address, settings.console):
        identity.context()


def _with_camera_checked(options: GraphOptions, settings: Profile) -> GraphOptions:
    source = source_of(options)
    if options.camera_off:
        if options.video or options.bag or options.topic:
            raise InputError("the camera cannot be off while pictures come from a video, a bag or a topic")
        return options
    try:
        source.probe(settings.camera.width)
    except InputError as error:
        if options.mode == TASK or source != Source():
            raise
        note(f"warning: going on without pictures: {error}")
        return replace(options, camera=OFF)
    return options
