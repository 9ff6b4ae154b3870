"""`procagent eval captions`, with the real vision model."""

import json

from tests.helpers.support import json_lines


def test_caption_cases_are_saved_with_their_images_and_raw_responses(tmp_path):
    disc, square = ["ellipse", "blue", 100, 50, 400, 350], ["rectangle", "red", 100, 50, 400, 350]
    pair = {"id": "swap", "images": [[disc], [square]], "previous": {"activity": "Cycling", "phase": "Uphill"}}
    (tmp_path / "cases.yaml").write_text(json.dumps({"cases": [{"id": "first", "images": [[disc]]}, pair]}))
    first, swap = json_lines("eval", "captions", tmp_path / "cases.yaml", "--output", tmp_path / "out")
    assert first["delta"] == "Initial observation" and "blue" in first["caption"] and "red" in swap["caption"]
    assert json.loads(swap["response"])["delta"] == swap["delta"] and "cycl" not in swap["caption"].lower()
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "first_1.png",
        "results.jsonl",
        "swap_1.png",
        "swap_2.png",
    }
