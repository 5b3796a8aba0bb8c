import json

import pytest

from respira_tui.paths import shipped
from respira_tui.playbook.format.templates import find_templates, slot_at

VECTORS = json.loads((shipped("bridge") / "schema" / "template-vectors.json").read_bytes())


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["text"])
def test_the_parser_agrees_with_the_bridge(vector):
    found = find_templates(vector["text"])
    assert any(template.broken for template in found) == vector.get("error", False)
    if "templates" in vector:
        assert vector["templates"] == [
            {
                "span": [t.start, t.end],
                "paths": [p.text for p in t.paths],
                "filters": [f.text for f in t.filters],
            }
            for t in found
        ]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{{‸", ("path", "", "", False)),
        ("Hi {{ input.na‸ and more", ("path", "input.na", "input.na", False)),
        ("{{in‸words", ("path", "in", "in", False)),
        ("{{inp‸ut.name}}", ("path", "inp", "input.name", True)),
        ("{{po‸ then {{a}}", ("path", "po", "po", False)),
        ("{{a}}{{‸", ("path", "", "", False)),
        ('{"id":{{p‸}', ("path", "p", "p", False)),
        ("{{a | sl‸}}", ("filter", "sl", "sl", True)),
        ("{{a | default: b.‸", ("path", "b.", "b.", False)),
        ("{{a | truncate: 5 |‸", ("filter", "", "", False)),
        ("{{a}}‸", None),
        ("{‸{a}}", None),
        ('{{a | default: "x ‸y"}}', ("text", "x ", "x y", True)),
        ('{{a | default: "x"‸}}', None),
        ("plain‸", None),
    ],
)
def test_the_word_under_the_cursor(marked, expected):
    text = marked.replace("‸", "")
    slot = slot_at(text, marked.index("‸"))
    assert (slot and (slot.kind, slot.typed, text[slot.start : slot.end], slot.closed)) == expected
