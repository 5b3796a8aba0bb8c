"""Frames survive any noise and any way of cutting the stream up."""

import json
import random

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from respira_tui.site import framing
from respira_tui.site.framing import Frame, FrameReader
from tests.support.refusals import refusal

MARKER, OTHER = "a1" * 16, "b2" * 16
ECHO = r"""
RespiraTui\Api\Pipe::serve_with( function ( $request ) {
    echo '[respira ';
    return new RespiraTui\Api\Reply( 200, $request->body );
} );"""


def wrap(kind, payload, marker=MARKER):
    return b"[respira %s %s %d]%s" % (marker.encode(), kind.encode(), len(payload), payload)


lookalikes = st.sampled_from(
    [
        b"\xef\xbb\xbf",
        b"[respira ",
        wrap("reply", b'{"status":200}', OTHER),
        f"[respira {OTHER} reply 999999999999]".encode(),
        f"[respira {MARKER} reply -1]".encode(),
        f"{MARKER} 12\n".encode(),
    ]
)
noise = st.lists(st.binary(max_size=100) | lookalikes, max_size=4).map(b"".join)
frames = st.builds(Frame, st.sampled_from(["busy", "event", "reply"]), noise | st.just(wrap("reply", b"{}")))
streams = st.lists(st.tuples(noise, frames), max_size=5)
seeded = settings(max_examples=300, database=None, deadline=None)


def read(stream, sizes):
    reader, found = FrameReader(MARKER), []
    while stream:
        size = sizes[len(stream) % len(sizes)]
        found += reader.feed(stream[:size])
        stream = stream[size:]
    return found, reader


@seed(1)
@seeded
@given(streams, noise, st.lists(st.integers(1, 200), min_size=1))
def test_every_frame_and_all_noise_come_out_as_they_went_in(parts, tail, sizes):
    found, reader = read(b"".join(junk + wrap(*frame) for junk, frame in parts) + tail, sizes)
    assert found == [frame for _, frame in parts]
    assert reader.noise == b"".join(junk for junk, _ in parts) + tail


@seed(2)
@seeded
@given(noise, frames, st.integers(1, 80))
def test_a_frame_that_is_cut_short_never_comes_out(junk, frame, missing):
    assert read(junk + wrap(*frame)[:-missing], [7])[0] == []


def test_noise_is_not_hoarded_and_a_huge_frame_is_refused_by_its_header():
    reader = FrameReader(MARKER)
    for _ in range(100):
        reader.feed(b"x" * 100_000)
    assert len(reader.noise) < 20_000
    header = f"[respira {MARKER} reply {framing.MAX_BYTES + 1}]".encode()
    assert refusal(reader.feed, header).code == "respira_too_large"


@pytest.mark.parametrize("value", [float("nan"), "\ud800", {1, 2}], ids=["nan", "surrogate", "set"])
def test_what_json_cannot_carry_is_refused(value):
    assert refusal(framing.encode, {"value": value}).code == "respira_bad_request"


def test_a_request_over_the_limit_is_refused(wordpress, kind, monkeypatch):
    monkeypatch.setattr(framing, "MAX_BYTES", 1000)
    assert refusal(wordpress.connect(kind).validate, {"label": "x" * 1000}).code == "respira_too_large"


def random_value(rng, depth=0):
    pieces = [*'\n\r\0\\"é😀\u2028/<]', wrap("reply", b"{}").decode(), "x" * 9000]
    makers = [
        lambda: rng.choice([None, True, False, 0, -1, 2**53, 1.0, 0.1, {}, []]),
        lambda: "".join(rng.choices(pieces, k=rng.randrange(20))),
        lambda: [random_value(rng, depth + 1) for _ in range(rng.randrange(4))],
        lambda: {
            rng.choice(["0", "1", "", "é"]): random_value(rng, depth + 1) for _ in range(rng.randrange(4))
        },
    ]
    return rng.choice(makers[: 2 if depth > 3 else 4])()


def test_random_values_cross_the_real_pipe_unchanged_and_a_cut_request_is_dropped(wordpress):
    rng = random.Random(3)
    requests = {f"{n:032x}": {"value": random_value(rng)} for n in range(150)}
    encoded = {
        m: framing.encode({"method": "GET", "path": "/", "body": body}) for m, body in requests.items()
    }
    stream = b"".join(b"%s %d\n%s" % (marker.encode(), len(data), data) for marker, data in encoded.items())

    output = wordpress.wp("eval", ECHO, stdin=stream[:-1].decode()).encode()

    reader, replies = FrameReader(*requests), []
    while output:
        size = rng.choice([1, 10, 50_000])
        replies += [frame.content()["body"] for frame in reader.feed(output[:size]) if frame.kind == "reply"]
        output = output[size:]
    assert json.dumps(replies) == json.dumps(list(requests.values())[:-1])
