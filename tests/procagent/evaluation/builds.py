"""Scripted LACK builds, as (label, seconds) rows, and their scores."""

from procagent.datasets.step_files import Span
from procagent.evaluation.scoring.scorer import figures
from procagent.evaluation.study.cases import Case
from procagent.evaluation.study.metered_models import MeteredModels
from procagent.evaluation.study.offline_trial import Conditions, follow
from procagent.jobs.cache import Memo
from procagent_fsm.formats.task_lookup import load_task
from procagent_runtime.models.profiles import load_profile
from tests.helpers.support import FLIP, LEG

BUILD = [*LEG * 4, *FLIP, ("idle", 4)]
UNSEEN_LEG = [*LEG * 3, ("idle", 1), ("align_and_spin", 18), *FLIP, ("idle", 4)]
PHANTOM_FLIP = [*LEG, ("pick_up_leg", 2), ("align_and_spin", 7), ("flip_table", 2), ("align_and_spin", 8), *BUILD[4:]]


def spans(script):
    ends = [sum(seconds for _, seconds in script[: i + 1]) for i in range(len(script))]
    return [Span(end - seconds, end, label) for (label, seconds), end in zip(script, ends, strict=True)]


def write_steps(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text("start_s,end_s,step\n" + "".join(f"{s.start_s},{s.end_s},{s.label}\n" for s in spans(script)))
    return path


def case_of(seen, true=BUILD):
    return Case("take", "take", load_task("lack_side_table"), spans(seen), spans(true))


def scores(configuration, case, **conditions):
    models = MeteredModels(case.task, load_profile(f"test+{configuration}"), Memo())
    found = figures(follow(case, models, Conditions(**conditions), None, []), case.truth)
    return {name: sum(values) / len(values) if values else None for name, values in found.items()}
