from urllib.parse import quote, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nichewire.net.links import normalise, web_link

words = st.text("abcxyz019é新", min_size=1, max_size=6)
paths = st.lists(words, max_size=3).map(lambda parts: "".join(f"/{part}" for part in parts))
queries = st.dictionaries(words, words, max_size=3)


def identity(link):
    return normalise(web_link(link))


@given(paths, queries, st.sampled_from(["utm_source", "UTM_Medium", "fbclid", "gclid"]), words)
def test_every_spelling_of_a_link_is_one_link(path, query, tracker, value):
    plain = f"https://a.example{path}?" + "&".join(f"{name}={each}" for name, each in query.items())
    shuffled = urlencode([(tracker, value), *reversed(query.items())])
    assert identity(f" HTTP://WWW.A.Example:80{quote(path)}/?{shuffled}#top") == identity(plain)


@given(paths, queries, paths, queries)
def test_different_pages_are_never_one_link(path, query, other_path, other_query):
    one, other = (
        f"https://a.example{p}?{urlencode(q)}" for p, q in [(path, query), (other_path, other_query)]
    )
    assert (identity(one) == identity(other)) == ((path, query) == (other_path, other_query))


@given(st.text() | st.text().map("https://{}".format) | st.text().map("https://a.example/{}".format))
def test_any_text_gives_a_web_link_or_none(text):
    link = web_link(text, "https://base.example/")
    assert not link or (link.startswith(("http://", "https://")) and normalise(link) is not None)


@pytest.mark.parametrize(
    "link", ["javascript:alert(1)", "data:text/html,x", "file:///a", "https://", "http://a:x/"]
)
def test_only_web_addresses_are_links(link):
    assert web_link(link, "https://base.example/") == ""
