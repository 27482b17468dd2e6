"""What its author did not publish, or took back, reaches no table."""

import io
import json
import tarfile

import pytest

ISO = "2021-05-06T07:08:09.000Z"
PUBLIC = "https://www.w3.org/ns/activitystreams#Public"
OWNER = "https://toots.example/users/kim"


def everything(bring):
    tables = ("tweets", "import_rejects", "import_files", "import_leftovers")
    return str([bring.rows("*", table) for table in tables])


def activity(number, to, cc=(), summary=None, content="SECRET"):
    audience = {"to": list(to), "cc": list(cc), "published": ISO}
    note = {"id": f"{OWNER}/{number}", "attributedTo": OWNER, "summary": summary}
    note |= {"content": f"<p>{content}</p>", "contentMap": {"fr": content}}
    return {"type": "Create", "actor": OWNER, **audience, "object": note | audience}


OUTBOX = {
    "type": "OrderedCollection",
    "orderedItems": [
        activity(1, [PUBLIC], content="open", summary="Toaster gripe"),
        activity(2, [f"{OWNER}/followers"], [PUBLIC], content="unlisted"),
        activity(3, [f"{OWNER}/followers"]),
        activity(4, ["https://toots.example/users/PublicEnemy"]),
        activity(5, []),
    ],
}


def toot(number, visibility, content="SECRET"):
    status = {"id": str(10**17 + number), "created_at": ISO, "visibility": visibility}
    return status | {"content": f"<p>{content}</p>", "account": {"acct": "kim"}}


@pytest.mark.parametrize("form", ["folder", "tar.gz"])
def test_a_mastodon_archive_gives_public_and_unlisted_posts(bring, form):
    parts = {
        "outbox.json": OUTBOX,
        "actor.json": {"id": OWNER},
        "likes.json": {"content": "SECRET"},
    }
    with tarfile.open(bring.folder / "tar.gz.tar.gz", "w:gz") as archive:
        for name, content in parts.items():
            archive.add(bring.write(f"folder/{name}", json.dumps(content)), f"./{name}")
    assert bring.call(bring.folder / form.replace("gz", "gz.tar.gz")) == (2, 0, 3)
    assert bring.rows("text, lang") == [("Toaster gripe\n\nopen", "fr"), ("unlisted", "fr")]
    assert bring.column("reason", "import_rejects") == ["not public"] * 3
    assert "SECRET" not in everything(bring)


def test_a_member_outside_its_archive_is_neither_written_nor_read(bring):
    outside = bring.write("outside.csv", "date,text\n2021-01-01,SECRET\n")
    with tarfile.open(bring.folder / "a.tar", "w") as archive:
        for name in ("inside.csv", str(outside), "../outside.csv"):
            member, content = tarfile.TarInfo(name), b"date,text\n2021-01-01,open\n"
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    assert bring.call(bring.folder / "a.tar") == (1, 0, 0)
    assert "SECRET" in outside.read_text() and "SECRET" not in everything(bring)


@pytest.mark.parametrize("form", ["lines", "array", "pandas"])
def test_a_mastodon_dump_gives_public_and_unlisted_posts(bring, form):
    import pandas as pd

    toots = [
        toot(1, "public", "a"),
        toot(2, "unlisted", "b"),
        toot(3, "private"),
        toot(4, "direct"),
    ]
    content = {
        "lines": "\n".join(map(json.dumps, toots)),
        "array": json.dumps(toots, indent=1),
        "pandas": pd.DataFrame(toots).to_csv(),
    }
    assert bring(content[form]) == (2, 0, 2)
    assert bring.rows("text, author") == [("a", "kim"), ("b", "kim")]
    assert "SECRET" not in everything(bring)


@pytest.mark.parametrize("key", ["status", "last_status"])
def test_notifications_and_conversations_hide_their_posts_too(bring, key):
    toots = [toot(1, "public", "said in the open"), toot(2, "direct", "SECRET of us two")]
    records = [{"unread": True, key: each} for each in toots]
    assert bring.lines(*records, created_at=f"{key}.created_at") == (1, 0, 1)
    assert "SECRET" not in everything(bring)


def test_a_broken_record_that_may_be_private_is_not_kept(bring):
    content = json.dumps(toot(1, "public", "a")) + "\n" + json.dumps(toot(2, "direct"))[:-9]
    assert bring(content) == (1, 0, 1)
    assert "SECRET" not in everything(bring)


def test_a_private_post_that_an_earlier_import_let_in_is_removed(bring, caplog):
    bring(f"id,date,text\n{10**17 + 2},{ISO},SECRET\n7,{ISO},mine")
    assert bring.lines(toot(2, "direct")) == (0, 0, 1)
    assert bring.column("text") == ["mine"]
    assert "Removed 1 " in caplog.text


@pytest.mark.parametrize(
    "marks",
    [
        {"user": {"screen_name": "kim", "protected": True}},
        {"author": {"username": "kim", "protected": True}},
        {"reposts_count": 0, "visible": {"type": 6}},
        {"UniversalMessageId": "x", "MessageType": "Facebook Private Message"},
    ],
)
def test_other_platforms_private_posts(bring, marks):
    public, private = ({"id": n, "date": ISO, "text": t} for n, t in enumerate(["open", "SECRET"]))
    assert bring.lines(public, private | marks) == (1, 0, 1)
    assert "SECRET" not in everything(bring)


def commit(key, collection="app.bsky.feed.post", operation="create", **record):
    body = {"operation": operation, "collection": collection, "rkey": key}
    body |= {"record": {"createdAt": ISO, **record}} if record else {}
    return {"did": "did:plc:kim", "time_us": 1620284889000000, "kind": "commit", "commit": body}


def test_jetstream_gives_only_posts_and_none_that_it_deletes(bring):
    stream = [commit("a", text="stays"), commit("b", text="SECRET")]
    stream += [commit("c", "org.example.chat", text="SECRET"), commit("b", operation="delete")]
    assert bring.lines(*stream[:2]) == (2, 0, 0)
    assert bring.lines(*stream) == (0, 1, 3)
    assert bring.column("text") == ["stays"]
    assert "SECRET" not in everything(bring)


@pytest.mark.parametrize("part", ["direct_messages", "deleted_tweets", "twitter_circle_tweet"])
def test_a_private_part_of_x_s_archive_is_known_on_its_own(bring, part):
    records = json.dumps([{"tweet": {"id": "1", "created_at": ISO, "full_text": "SECRET"}}])
    assert "private part" in bring.refusal(f"window.YTD.{part}.part0 = {records}", "part.js")
