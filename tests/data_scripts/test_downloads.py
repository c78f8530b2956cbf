import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pooch
import pytest

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora import downloads
from aspectra.errors import AspectraError

PATH = "unlabeled/dmaste-amazon/toy.txt"
CONTENT = b"5 #### A sturdy kite .\n"


class Upstream(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(self.server.body)


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Upstream) as server:
        server.requests, server.status, server.body = [], 200, CONTENT
        monkeypatch.delenv("ASPECTRA_DATA_DIR", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(downloads, "UPSTREAM", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(pooch, "os_cache", lambda project: tmp_path / "cache")
        monkeypatch.setitem(downloads.MANIFEST[PATH], "sha256", hashlib.sha256(CONTENT).hexdigest())
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_corpus_is_downloaded_once_from_its_pinned_commit(upstream):
    for _ in range(2):
        assert load_corpus("unlabeled-amazon/toy")["train"][0]["text"] == "A sturdy kite ."
    assert upstream.requests == [f"/NJUNLP/DMASTE/{downloads.MANIFEST[PATH]['commit']}/amazon/toy.txt"]


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [(200, CONTENT.upper(), "does not match"), (200, CONTENT[:9], "IncompleteRead"), (404, CONTENT, "404")],
    ids=["corrupt", "cut off", "gone"],
)
def test_a_bad_download_is_refused_and_not_kept(upstream, tmp_path, status, body, cause):
    upstream.status, upstream.body = status, body
    with pytest.raises(AspectraError, match=f"ASPECTRA_DATA_DIR.*{cause}") as error:
        downloads.fetch(PATH)
    assert "\n" not in str(error.value)
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    upstream.status, upstream.body = 200, CONTENT
    assert downloads.fetch(PATH).read_bytes() == CONTENT


def test_a_damaged_cached_file_is_downloaded_again(upstream):
    downloads.fetch(PATH).write_bytes(b"damaged")
    assert downloads.fetch(PATH).read_bytes() == CONTENT


def test_a_corpus_with_no_address_says_where_to_put_it(upstream):
    with pytest.raises(AspectraError, match=r"data_doc/yelp_large/text\.txt has no download address"):
        load_corpus("unlabeled-he/yelp")
    assert upstream.requests == []
