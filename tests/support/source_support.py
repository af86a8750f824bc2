"""Made-up files of every format, a web server on the loopback interface, and ways to wait for the monitor."""

import io
import threading
import time
import zipfile
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import orjson

from tdt_app.sources import Problem, read_paths

PATIENCE = 120  # seconds; only a hang takes this long
ENGLISH = "The harbour of Veldmark reopened on Tuesday after dredgers cleared the channel of storm silt."
CHINESE = "青岚港周二恢复通航，疏浚船已清除风暴带来的淤泥，首批货轮当天下午陆续进港卸货。"
TRADITIONAL = "青嵐港週二恢復通航，疏浚船已清除風暴帶來的淤泥，首批貨輪當天下午陸續進港卸貨。"
ODF = 'xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" '  # noqa: E501
RELATIONSHIP = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def read(*paths, columns=None):
    """The records and the problems."""
    results = list(read_paths(paths, columns))
    records = [record for batch in results if not isinstance(batch, Problem) for record in batch]
    return records, [result for result in results if isinstance(result, Problem)]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def lines(*rows):
    return b"".join(orjson.dumps(row) + b"\n" for row in rows)


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def pdf(text, encrypted=False):
    content = f"BT /F1 9 Tf 20 700 Td ({text}) Tj ET" if text else "0 0 50 50 re f"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</Title(Harbour news)/Author(Ines Okoro)/CreationDate(D:20260302093000Z)>>",
        f"<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>",
    ]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    trailer = "/Root 1 0 R/Info 6 0 R" + "/Encrypt 7 0 R/ID[<00><00>]" * encrypted
    return f"%PDF-1.4\n{body}trailer\n<<{trailer}>>\n%%EOF".encode()


def open_document(kind, body):
    table = 'xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"'
    content = f"<office:document-content {ODF}{table}><office:body><office:{kind}>{body}</office:{kind}></office:body>"
    members = {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "META-INF/manifest.xml": "<manifest/>"}
    return zipped(members | {"content.xml": content + "</office:document-content>"})


def slides(text):
    def links(kind, target):
        return (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="r1" Type="{RELATIONSHIP}/{kind}" Target="{target}"/></Relationships>'
        )

    names = (
        'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" '
        f'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="{RELATIONSHIP}"'
    )
    listing = '<p:sldIdLst><p:sldId r:id="r1"/></p:sldIdLst>'
    shape = f"<p:sp><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
    return zipped(
        {
            "_rels/.rels": links("officeDocument", "ppt/presentation.xml"),
            "ppt/presentation.xml": f"<p:presentation {names}>{listing}</p:presentation>",
            "ppt/_rels/presentation.xml.rels": links("slide", "slides/slide1.xml"),
            "ppt/slides/slide1.xml": f"<p:sld {names}><p:cSld><p:spTree>{shape}</p:spTree></p:cSld></p:sld>",
        }
    )


def book(text):
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">'
        "<dc:title>Harbour news</dc:title><dc:creator>Ines Okoro</dc:creator></metadata><manifest>"
        '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
        '<spine><itemref idref="a"/></spine></package>'
    )
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b.opf"/></rootfiles></container>',
            "b.opf": package,
            "a.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body><p>{text}</p></body></html>',
        }
    )


def page(text, head=""):
    return (
        f"<!doctype html><html><head><title>Harbour news</title>{head}</head><body>"
        '<nav><a href="/">Home</a> <a href="/sport">Sport menu</a></nav>'
        f"<article><h1>Harbour news</h1><p>{text}</p></article><footer>Cookie notice</footer></body></html>"
    )


def message(number, body=None):
    return (
        f"From ines@example.org Mon Mar  2 09:30:00 2026\nFrom: ines@example.org\nSubject: Report {number}\n"
        f"Message-ID: <{number}@example.org>\n\n{body or f'Body of report {number}.'}\n\n"
    )


def rss(*items, title="Harbour Herald"):
    """Each item is a dict of RSS elements."""
    body = "".join("<item>" + "".join(f"<{k}>{escape(v)}</{k}>" for k, v in item.items()) + "</item>" for item in items)
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>{escape(title)}</title>{body}</channel></rss>'


class Web:
    """`pages` maps a path to a body, to (status, headers, body), or to a function of the request giving either."""

    def __init__(self, server):
        self.pages, self.requests = {}, []
        self.port = server.server_port

    def url(self, path):
        return f"http://127.0.0.1:{self.port}{path}"

    def hits(self, path):
        return [headers for asked, headers in self.requests if asked.partition("?")[0] == path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        web = self.server.web
        web.requests.append((self.path, self.headers))
        answer = web.pages.get(self.path.partition("?")[0], (404, {}, ""))
        answer = answer(self) if callable(answer) else answer
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    def handle_error(self, *_):
        pass  # a client that has given up


@contextmanager
def serving(tls=None):
    with _Server(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.web = Web(server)
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield server.web
        finally:
            server.shutdown()
            thread.join()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return outcome


def stored(project):
    """The project's documents, as its export gives them."""
    output = io.BytesIO()
    project.files.export(output)
    return [orjson.loads(line) for line in output.getvalue().splitlines()]


def texts(project):
    return sorted(document["text"] for document in stored(project))


def shelved(folder, files):
    """Write these files and read them in one go: the records and the problems, by the name of the file."""
    for name, content in files.items():
        write(folder / name, content)
    records, problems = {name: [] for name in files}, {name: [] for name in files}
    found = read(folder)
    for record in found[0]:
        records[Path(record.document.source.partition("!")[0]).name].append(record)
    for problem in found[1]:
        problems[Path(problem.path.partition("!")[0]).name].append(problem)
    return records, problems
