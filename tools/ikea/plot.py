"""One build's timeline under both trackers, as SVG."""

from xml.sax.saxutils import escape

from procagent.evaluation.study.cases import Case
from procagent.evaluation.study.offline_trial import Conditions
from procagent_fsm.model.events import Event, Kind

from .trials import Player

LEG, FLIP, FLIPPED = "align_and_spin", "flip_table", 5
LEFT, WIDTH, LEVEL = 90, 740, 18
COLOURS = ("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#7a5195")


def plot(case: Case, recognizer: str) -> str:
    assert isinstance(case.given, list)
    procedure, reported = case.task.procedure, case.given
    length_s: float = reported[-1].end_s

    def x(t_s: float) -> float:
        return round(LEFT + WIDTH * min(t_s, length_s) / length_s, 1)

    def staircase(changes: list[tuple[float, int]], base: int, style: str) -> str:
        moves = "".join(f"H{x(t_s)}V{base - LEVEL * level}" for t_s, level in changes)
        return f'<path d="M{LEFT} {base}{moves}H{x(length_s)}" fill="none" {style}/>'

    parts = [_text(LEFT, 16, f"IKEA ASM {case.group} (Ben-Shabat et al., CC BY-NC 4.0)"), _text(8, 62, recognizer)]
    for i, step in enumerate(procedure.ids):
        parts += [f'<rect x="{LEFT + 130 * i}" y="27" width="10" height="10" fill="{COLOURS[i]}"/>']
        parts += [_text(LEFT + 130 * i + 14, 36, step)]
    for span in reported:
        if (seen := procedure.labelled(span.label)) is not None:
            width = round(x(span.end_s) - x(span.start_s), 1)
            parts.append(f'<rect x="{x(span.start_s)}" y="48" width="{width}" height="20" fill="{COLOURS[seen]}"/>')
    starts_s = [one.start_s for one in case.truth.repetitions if procedure.ids[one.step] in (LEG, FLIP)]
    truth = [(t_s, level) for level, t_s in enumerate(starts_s, 1)]
    for tracker, configuration, base in (("vote", "paper", 190), ("belief", "ours", 315)):
        events = Player(configuration, Conditions(user=False)).play(case).events
        parts += [
            _text(8, base - 40, tracker),
            *(_text(LEFT - 26, base - LEVEL * n + 4, name) for n, name in enumerate([*"01234", "flip"])),
        ]
        parts.append(staircase(truth, base, 'stroke="#ccc" stroke-width="7"'))
        parts.append(staircase([(e.state.t_s, _level(e)) for e in events], base, 'stroke="#222" stroke-width="1.5"'))
        for alarm_x in (x(event.state.t_s) for event in events if event.kind is Kind.ALARM):
            parts.append(f'<path d="M{alarm_x} {base}v{-5 * LEVEL - 10}" stroke="#d55e00" stroke-dasharray="4 3"/>')
    parts += [_text(x(t_s) - 4, 338, f"{t_s} s") for t_s in range(0, int(length_s), 20)]
    parts.append(
        _text(LEFT, 360, "Legs counted, then the flip. Grey: the labels. Black: the tracker. Dashed: a false alarm.")
    )
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 372" font-family="sans-serif" font-size="12">'
    return "\n".join([head, '<rect width="860" height="372" fill="#fff"/>', *parts, "</svg>\n"])


def _level(event: Event) -> int:
    """The number of legs begun, or one more than all of them once the table is flipped."""
    return FLIPPED if event.state.of(FLIP).begun else event.state.of(LEG).begun


def _text(x: float, y: float, words: str) -> str:
    return f'<text x="{x:g}" y="{y:g}">{escape(words)}</text>'
