import pytest

from nichewire.storage.folder import FolderBucket


def test_an_object_comes_back_until_it_is_deleted(bucket):
    bucket.put("a/б.html", b"\x00one", content_type="text/html", cache_control="max-age=60")
    assert bucket.get("a/б.html").body == b"\x00one"
    assert bucket.get("a") is None

    bucket.delete("a/б.html")
    bucket.delete("a/б.html")
    assert bucket.get("a/б.html") is None


def test_put_if_absent_creates_only_once(bucket):
    assert [bucket.put("key", body, etag="") for body in (b"first", b"second")] == [True, False]
    assert bucket.get("key").body == b"first"


def test_put_if_unchanged_refuses_after_another_write(bucket):
    bucket.put("key", b"one")
    read = bucket.get("key").etag

    assert [bucket.put("key", body, etag=read) for body in (b"two", b"six")] == [True, False]
    assert bucket.get("key").body == b"two"
    assert not bucket.put("absent", b"x", etag=read)


def test_a_listing_is_by_prefix_and_shows_a_change(bucket):
    for key in ("niches/b/x", "niches/ab", "niches/a/x", "other/a"):
        bucket.put(key, b"one")
    before = bucket.list("niches/a")
    bucket.put("niches/ab", b"two")
    after = bucket.list("niches/a")

    assert list(before) == ["niches/a/x", "niches/ab"]
    assert [key for key in after if after[key] != before[key]] == ["niches/ab"]
    assert after["niches/ab"] == bucket.get("niches/ab").etag
    assert bucket.list("nothing/") == {}


@pytest.mark.parametrize("key", ["../outside", "a/../../outside", "/outside"])
def test_no_key_leads_out_of_the_folder(tmp_path, key):
    with pytest.raises(ValueError, match="out of the bucket"):
        FolderBucket(tmp_path / "home").get(key)


def test_a_folder_goes_with_its_last_file(tmp_path):
    bucket = FolderBucket(tmp_path)
    for key in ("a/b/c/1", "a/2"):
        bucket.put(key, b"")

    bucket.delete("a/b/c/1")

    assert sorted(path.name for path in tmp_path.rglob("*")) == ["2", "a"]
