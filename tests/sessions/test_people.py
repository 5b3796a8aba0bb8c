"""People save, comment and upload over HTTP all through runs, kills and restores, and lose nothing that was acknowledged.

ROUNDS sets how many rounds each kind of site gets; `make soak` does 200. SEED chooses what everyone does, though not its timing.

Each write holds a word of its own, so it is known what must be there afterwards:

- Runs add to the titles and texts that they have read, so a person's last word must still be in the field.
- Runs overwrite the meta `mood`. That excuses a write made during the run, and an earlier one until the run is taken back.
- Runs make tags, which people use, but set no post's tags.
- Only one person works on a post, or uploads, at a time, since WordPress itself lets people overwrite each other.
"""

import base64
import os
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import httpx
import pytest

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.site.api import new_id
from tests.sessions.people import FIELDS, Person
from tests.support.checked import png
from tests.support.playbooks import new_post, playbook, run, step

ROUNDS = int(os.environ.get("ROUNDS", 3))
SEED = int(os.environ.get("SEED", 1))
PEOPLE = 3
STANDING_POSTS = 4
WORK = playbook(
    step("list_posts", "found", meta_key="standing"),
    step("create_term", taxonomy="post_tag", name="{{input.word}}"),
    new_post("New {{input.word}}", status="publish", meta={"mood": "new"}),
    new_post("Draft {{input.word}}", content="Text"),
    step("upload_media", file=base64.b64encode(png(200, 200)).decode(), filename="{{input.stem}}.png"),
    step("update_post", id="{{item.id}}", content="{{item.content}}<p>{{input.word}}</p>")
    | {"for_each": "{{found.posts}}", "when": "{{input.appends}}"},
    step("read_post", "one", id="{{input.post}}"),
    step("update_post", id="{{input.other}}", excerpt="{{input.word}}", meta={"mood": "{{input.word}}"}),
    step("update_post", id="{{one.id}}", title="{{one.title}}+"),
    step("update_post", id=99999999, title="Fails") | {"when": "{{input.fails}}"},
    inputs={
        "word": {"type": "string"},
        "stem": {"type": "string"},
        "post": {"type": "integer"},
        "other": {"type": "integer"},
        "appends": {"type": "boolean"},
        "fails": {"type": "boolean"},
    },
)
STORED = """$rows = fn ( $sql ) => $wpdb->get_results( $sql, ARRAY_N );
return array(
    $rows( "SELECT ID, post_title, post_content FROM $wpdb->posts WHERE post_type IN ('post', 'attachment')" ),
    $rows( "SELECT post_id, meta_key, meta_value FROM $wpdb->postmeta WHERE meta_key IN ('note', 'mood')" ),
    $rows( "SELECT object_id, term_id FROM $wpdb->term_relationships JOIN $wpdb->term_taxonomy USING (term_taxonomy_id)
        JOIN $wpdb->terms USING (term_id)" ),
    $rows( "SELECT comment_post_ID, comment_content FROM $wpdb->comments" ) );"""


@dataclass
class Write:
    """`words` has the one that was acknowledged, and later ones that were refused but may have landed."""

    words: list
    began: float
    ended: float


@dataclass
class Ledger:
    """What people were told had been saved."""

    fields: dict = field(default_factory=dict)
    tags: dict = field(default_factory=dict)
    comments: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    acknowledged: Counter = field(default_factory=Counter)

    def losses(self, wp):
        posts, meta, tags, comments = wp.php(STORED)
        stored = {(int(id), key): value for id, key, value in meta}
        for id, title, content in posts:
            stored |= {(int(id), "title"): title, (int(id), "content"): content}
        exist = {int(post[0]) for post in posts}
        tagged = {(int(id), int(term)) for id, term in tags}
        said = {(int(id), text) for id, text in comments}
        lost = [
            f"{name} of post {id}: {write.words} became {stored.get((id, name)) if id in exist else None!r}"
            for (id, name), write in self.fields.items()
            if id not in exist or not any(word in stored.get((id, name), "") for word in write.words)
        ]
        for id, terms in self.tags.items():
            lost += [
                f"tag {term} of post {id}" + ("" if id in exist else ", with the post")
                for term in terms
                if id not in exist or (id, term) not in tagged
            ]
        lost += [
            f"comment {c[1]} on post {c[0]}" for c in self.comments if c not in said or c[0] not in exist
        ]
        for path, (id, content) in self.files.items():
            if id not in exist or not path.is_file() or content not in (None, path.read_bytes()):
                lost.append(f"file {path.name} of attachment {id}")
        return lost


class Office:
    """People at work on `posts`, and on whichever posts and tags are newest."""

    def __init__(self, wp, posts, deeds):
        self.wp, self.posts, self.deeds = wp, posts, deeds
        self.ledger = Ledger()
        self.stem = "hero"
        self._numbers = count()
        self._locks = {}
        jpeg = "ob_start(); imagejpeg( imagecreatetruecolor( 200, 200 ) ); return base64_encode( ob_get_clean() );"
        self._images = {"png": png(200, 200), "jpg": base64.b64decode(wp.php(jpeg))}

    @contextmanager
    def at_work(self, seed):
        """The block begins once everyone has done something."""
        stop, begun = threading.Event(), threading.Semaphore(0)
        with ThreadPoolExecutor(PEOPLE) as pool:
            people = [
                pool.submit(self._work, random.Random(f"{seed} {n}"), begun, stop) for n in range(PEOPLE)
            ]
            try:
                for _ in people:
                    begun.acquire()
                yield
            finally:
                stop.set()
        for person in people:
            person.result()

    def _work(self, chance, begun, stop):
        with closing(Person(self.wp)) as person:
            try:
                self._act(person, chance)
            finally:
                begun.release()
            # Without pauses, people would starve a run of SQLite's one lock.
            busy = 0
            while not stop.wait(busy * chance.uniform(0, 3)):
                began = time.monotonic()
                self._act(person, chance)
                busy = min(time.monotonic() - began, 0.2)

    def _act(self, person, chance):
        deed, word = chance.choice(self.deeds), f"w{next(self._numbers)}w"
        with suppress(httpx.HTTPStatusError):
            if deed == "upload":
                self._upload(person, chance, word)
            else:
                post = self._choose_post(person, chance)
                with self._locks.setdefault(post, threading.Lock()):
                    if not self._write(person, chance, post, deed, word):
                        return
            self.ledger.acknowledged[deed] += 1

    def _choose_post(self, person, chance):
        if len(self.posts) > STANDING_POSTS or chance.random() < 0.5:
            return chance.choice(self.posts)
        newest = person.get("posts", status="publish,draft", orderby="id", per_page=2, _fields="id")
        return chance.choice(newest)["id"] if newest else self.posts[0]

    def _write(self, person, chance, post, deed, word):
        if deed == "comment":
            person.save("comments", post=post, content=word)
            self.ledger.comments.append((post, word))
            return True
        # A second write would hide the loss of the first, so a field that looks wrong is left for the round's check.
        now = person.get(f"posts/{post}", _fields="title.raw,content.raw,meta,tags")
        if deed == "tags":
            return self._tag(person, chance, post, now["tags"], word)
        last = self.ledger.fields.get((post, deed))
        text = now["meta"][deed] if deed in now["meta"] else now[deed]["raw"]
        if (deed == "mood" and post not in self.posts) or (last and not any(w in text for w in last.words)):
            return False
        if last:
            last.words.append(word)
        began = time.monotonic()
        person.save(f"posts/{post}", **({"meta": {deed: word}} if deed in now["meta"] else {deed: word}))
        self.ledger.fields[post, deed] = Write([word], began, time.monotonic())
        return True

    def _tag(self, person, chance, post, present, word):
        theirs = self.ledger.tags.get(post, set())
        if not theirs <= set(present):
            return False
        newest = person.get("tags", orderby="id", order="desc", per_page=3, _fields="id")
        tag = (chance.choice(newest) if newest and chance.random() < 0.5 else person.save("tags", name=word))[
            "id"
        ]
        kept = set(sorted(theirs)[-3:])
        self.ledger.tags[post] = kept
        # WordPress leaves out a tag that has just gone, and its answer shows that.
        self.ledger.tags[post] = kept | ({tag} & set(person.save(f"posts/{post}", tags=[*kept, tag])["tags"]))
        return True

    def _upload(self, person, chance, word):
        kind = chance.choice(list(self._images))
        content = self._images[kind] + word.encode()
        with self._locks.setdefault("uploads", threading.Lock()):
            made = person.upload(f"{self.stem}.{kind}", content)
        path = self.wp.content / "uploads" / made["media_details"]["file"]
        for size in made["media_details"]["sizes"].values():
            self.ledger.files[path.with_name(size["file"])] = (made["id"], None)
        self.ledger.files[path] = (made["id"], content)


class Operator:
    """Runs and restores, some of them on a process that is killed."""

    def __init__(self, wp, chance):
        self.wp, self.chance, self.site = wp, chance, wp.connect()
        self.moments = {"run": 200, "restore": 60}
        self.seen = Counter()

    def run(self, args):
        """The session's id, or None where it never began."""
        run_id = new_id()
        self._do("run", lambda site: site.run(WORK["id"], args, run_id=run_id))
        if run_id not in [session.id for session in self.site.sessions(limit=1)]:
            return None
        self.seen[f"run {self.site.session(run_id).status}"] += 1
        return run_id

    def restore(self, session_id):
        skips = self.chance.random() < 0.7
        outcome = self._do("restore", lambda site: restore_among_people(site, session_id, skips))
        outcome = outcome or restore_among_people(self.site, session_id, skips)
        self.seen[f"restore {outcome.status}"] += 1
        return outcome

    def _do(self, what, action):
        fuse, counted = self.wp.content / "kill-at", self.wp.content / "moments"
        try:
            if self.chance.random() < 0.35:
                fuse.write_text(str(1 + int(self.chance.random() * self.moments[what])))
                with closing(self.wp.connect("local")) as doomed, suppress(ConnectError, RespiraError):
                    action(doomed)
                self.seen[f"{what} killed"] += not fuse.exists()
                return None
            fuse.write_text("0")
            outcome = action(self.site)
            self.moments[what] = (self.moments[what] + int(counted.read_text())) // 2
            return outcome
        finally:
            fuse.unlink(missing_ok=True)


def restore_among_people(site, session_id, skips):
    while True:
        try:
            return site.restore(session_id, skip_conflicts=skips)
        except RespiraError as error:
            if error.code != "respira_restore_overtaken":
                raise


@pytest.fixture(params=["sqlite", "innodb", "myisam", "mysql"])
def wp(request, make_wordpress):
    wp = make_wordpress({"innodb": "mariadb", "myisam": "mariadb"}.get(request.param, request.param))
    wp.mu_plugin("fields", FIELDS)
    wp.connect().create(WORK)
    if request.param == "myisam":
        for table in wp.db.tables():
            wp.sql(f"ALTER TABLE {table} ENGINE = MyISAM")
    yield wp
    assert "respira-tui-bridge/src" not in wp.debug_log()


def add_posts(wp, number, meta):
    code = """$post = array( 'post_title' => 'Old', 'post_content' => 'Old', 'post_status' => 'publish', 'meta_input' => $meta );
        return array_map( fn () => wp_insert_post( $post ), range( 1, $number ) );"""
    return wp.php(code, number=number, meta=meta)


def test_no_acknowledged_write_is_lost(wp):
    wp.mu_plugin("killer", Path(__file__).with_name("killer.php").read_text())
    chance = random.Random(SEED)
    posts = add_posts(wp, STANDING_POSTS, {"standing": "yes", "note": "old", "mood": "old"})
    office = Office(wp, posts, ["title", "content", "note", "mood", "tags", "comment", "upload"])
    operator, ledger, left = Operator(wp, chance), office.ledger, []
    for number in range(ROUNDS):
        office.stem, word, other = f"hero{number}", f"r{number}r", chance.choice(posts)
        args = {"word": word, "stem": office.stem, "post": chance.choice(posts), "other": other}
        # Among so many saves, a run that appends to every post seldom gets to its end.
        args["appends"] = chance.random() < 0.4
        with office.at_work(f"{SEED} {number}"):
            began = time.monotonic()
            session_id = operator.run(args | {"fails": chance.random() < 0.25})
            ended = time.monotonic()
            left += [session_id] if session_id else []
            if left and chance.random() < 0.85:
                operator.restore(left.pop())
            if left and chance.random() < 0.3:
                operator.restore(left.pop(chance.randrange(len(left))))

        mood = ledger.fields.get((other, "mood"))
        if (
            mood
            and mood.began < ended
            and (mood.ended > began or still_changes(operator.site, session_id, other))
        ):
            del ledger.fields[other, "mood"]
        assert ledger.losses(wp) == [], f"SEED={SEED}, round {number}, after {dict(operator.seen)}"
    print(dict(operator.seen), dict(ledger.acknowledged))
    assert ledger.acknowledged.total() >= ROUNDS


def still_changes(site, session_id, post):
    changes = site.all_changes(session_id) if session_id else []
    return any(change.object == f"post:{post}" and not change.restored for change in changes)


def test_saves_during_a_long_restore_stay(wp):
    site, edited = wp.connect(), add_posts(wp, 50, {})
    made = run(
        site,
        step("update_post", id="{{item}}", title="Row") | {"for_each": edited},
        new_post("Row {{item}}", "made") | {"for_each": list(range(150))},
    )
    posts = edited + [post["id"] for post in made.result["made"]]
    office = Office(wp, posts, ["title"])
    with office.at_work(SEED):
        outcome = restore_among_people(site, made.session_id, True)

    assert outcome.status == "restored"
    assert office.ledger.fields
    assert office.ledger.losses(wp) == []
    assert len(wp.sql("SELECT ID FROM wp_posts WHERE post_type = 'post' AND post_title LIKE 'Row%'")) < 100
