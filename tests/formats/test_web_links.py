import pytest

from scraper.formats.web_links import links_in, refresh_target, sitemap_urls, title_of


def test_an_option_need_not_have_a_value():
    assert links_in("a.html", b'<select><option href="x">1<option value="2.0/">2') == ("", ["2.0/"])


@pytest.mark.parametrize(
    ("read", "markup"),
    [
        (title_of, b"<title>a%b"),
        (refresh_target, b'<meta content="0; url=a%b">'),
        (lambda content: sitemap_urls(content)[0], b"<loc>a%b</loc>"),
    ],
)
def test_an_endless_character_reference_is_one_unknown_character(read, markup):
    assert read(markup % (b"&#" + b"9" * 5000 + b";")) == "a\ufffd"
