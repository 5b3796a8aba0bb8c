"""What the benchmarks write."""

import csv
import random

from tests.support.playbooks import new_post, playbook, step

_WORDS = "agency client launch season garden market river studio winter harbour we it's of the and for with"


def article(size, seed=0):
    """Paragraph blocks of about `size` bytes in all."""
    chance, words, blocks = random.Random(seed), _WORDS.split(), []
    for _ in range(max(1, size // 400)):
        text = ". ".join(" ".join(chance.choices(words, k=15)).capitalize() for _ in range(4))
        blocks.append(f"<!-- wp:paragraph -->\n<p>{text}.</p>\n<!-- /wp:paragraph -->")
    return "\n\n".join(blocks)


BODY = article(1600)

TEN_POSTS = playbook(
    *(new_post(f"{{{{input.name}}}} {n}", f"post{n}", content=BODY, status="draft") for n in range(10)),
    inputs={"name": {"type": "string"}},
    returns={f"post{n}": f"{{{{post{n}.id}}}}" for n in range(10)},
    id="ten-posts",
    label="Ten posts",
)

ONE_POST = playbook(
    new_post("{{input.title}}", "post", content="{{input.content}}", status="draft"),
    inputs={"title": {"type": "string"}, "content": {"type": "string"}},
    returns={"id": "{{post.id}}"},
    id="one-post",
    label="One post",
)


def long_playbook(steps):
    """Its last step has every other one's capture in scope."""
    return playbook(
        *(new_post(f"Part {n} of {{{{input.name}}}}", f"part{n}") for n in range(steps - 1)),
        step("update_post", id="{{part0.id}}", title="Done"),
        inputs={"name": {"type": "string", "default": "A name"}},
        id="long",
        label="A long playbook",
    )


def ordinary_playbook(number):
    return playbook(
        new_post("{{input.name}} is coming", "post", content=article(800, number)),
        step("update_post", id="{{post.id}}", excerpt="{{post.title}} in {{input.city}}"),
        inputs={"name": {"type": "string"}, "city": {"type": "string"}},
        id=f"job-{number:04}",
        label=f"Job {number:04}",
        description=f"Drafts the announcement of event {number}.",
    )


def rows(count):
    return [{"title": f"Post {n}", "content": article(1600, n)} for n in range(count)]


def write_csv(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path
