"""`noken serve`: a preview on this machine alone, which follows the source."""

import io
import json
import threading
import traceback
import uuid
from dataclasses import dataclass, replace
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import watchfiles

from generator.basics import display, terminal
from generator.build.models import Models
from generator.build.pipeline import Options, build
from generator.build.warming import warm_up
from generator.errors import NokenError, explain
from generator.site.output import Output
from generator.site.templating import TEMPLATES

STATE_PATH = "/.noken-state"
WAITING = b"""<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>Noken</title>
<body style="margin: 30vh 1rem; font: 1.25rem Georgia, serif; text-align: center">
<p>This page will appear once the site is built.</p></body>"""


@dataclass
class State:
    build: str = ""  # changes with each build that succeeds
    building: bool = True
    error: str = ""


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, *args: Any, state: State, **kwargs: Any) -> None:
        self.state = state
        super().__init__(*args, **kwargs)

    def send_head(self) -> Any:
        # Another site's name, pointed at this machine, must not be able to read the preview.
        if urlsplit(f"//{self.headers['Host']}").hostname not in ("127.0.0.1", "localhost"):
            return self.send_error(HTTPStatus.FORBIDDEN)
        if self.path == STATE_PATH:
            state = json.dumps(vars(self.state) | vars(terminal.status))
            return self._send(state.encode(), "application/json")
        root, path = Path(self.directory), Path(self.translate_path(self.path))
        if urlsplit(self.path).path.endswith("/"):
            path /= "index.html"
        if not path.exists() or not path.resolve().is_relative_to(root):
            missing = root / "404.html"
            is_built = self.state.build and missing.exists()
            return self._page(missing.read_bytes() if is_built else WAITING, HTTPStatus.NOT_FOUND)
        return self._page(path.read_bytes()) if path.suffix == ".html" else super().send_head()

    def _page(self, html: bytes, status: HTTPStatus = HTTPStatus.OK) -> Any:
        script = (TEMPLATES / "reload.js").read_bytes()
        tag = b'<script data-build="%s">%s</script></body>' % (self.state.build.encode(), script)
        return self._send(html.replace(b"</body>", tag), "text/html; charset=utf-8", status)

    def _send(self, content: bytes, kind: str, status: HTTPStatus = HTTPStatus.OK) -> io.BytesIO:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return io.BytesIO(content)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_: Any) -> None:
        """Requests would drown the build's own messages."""


def serve(port: int, device: str, source: Path, output: Path, frozen: bool, drafts: bool) -> None:
    options = Options(source, output, frozen, drafts=drafts)
    gallery = Output(output, source)
    if not options.source.is_dir():
        raise NokenError(
            "there is no site here.", "Start one with `noken init DIR`.", options.source
        )
    if options.drafts:
        options = replace(options, output=gallery.work / "drafts")
    state, models = State(), Models(device)
    handler = partial(Handler, state=state, directory=str(options.output.resolve()))
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        raise NokenError(f"port {port}: {error.strerror}.", "Give another --port.") from error
    threading.Thread(target=server.serve_forever, daemon=True).start()
    terminal.say(f"Serving http://127.0.0.1:{server.server_port}/ until Ctrl-C.")

    ignoring = watchfiles.DefaultFilter(ignore_paths=[options.source.resolve() / "results"])
    changes = watchfiles.watch(
        options.source.resolve(), watch_filter=ignoring, rust_timeout=200, yield_on_timeout=True
    )
    warming = warm_up(options, models)
    # The first build waits for the watcher's first tick, so that no edit can slip in between.
    for tick, changed in enumerate(changes):
        if changed or not tick:
            _rebuild(options, models, state)
        elif not state.error:
            next(warming, None)


def _rebuild(options: Options, models: Models, state: State) -> None:
    terminal.status.set("")
    state.building, state.error = True, ""
    try:
        build(options, models)
        state.build = uuid.uuid4().hex
    except Exception as error:  # whatever went wrong, the next edit may mend it
        expected = isinstance(error, NokenError | OSError)
        state.error = display.safe(explain(error) if expected else traceback.format_exc())
        terminal.warn(f"error: {state.error}")
    state.building = False
