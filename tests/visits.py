"""A small gallery, built from the showcase's stored results, and ways of visiting it."""

import shutil
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.conftest import SHOWCASE, Site

SONNET = (SHOWCASE / "texts" / "the-graft.txt").read_text("utf-8")
# As the showcase has it, since its results are the only ones at hand.
BY_SUBJECT = {"colour": "subject", "sorting": "context", "gesture": 1, "drawing": 3}
FORMS = ["cells", "territories", "score", "path", "islands"]
PHONE = {"width": 390, "height": 844, "touch": True}
LAPTOP = {"width": 1280, "height": 800}
DESKTOP = {"width": 1440, "height": 900}
BORROWED = ["three-words", "centroid"]


def with_stored_results(folder):
    site = Site(folder)
    for name in ("results", "texts"):
        shutil.copytree(SHOWCASE / name, site.source / name)
    site.write("site.toml", 'title = "Visits"\nlanguage = "en-GB"')
    return site


def small_gallery(folder):
    site = with_stored_results(folder)
    for form in FORMS:
        look = {} if form == "cells" else {"form": form, "style": "cutout", **BY_SUBJECT}
        look |= {"gesture": 0} if form == "path" else {}  # which loops and crosses the most
        site.artwork(form, SONNET, room="Tokens" if form == "cells" else "Words", **look)
    credit = {"author": "A Model", "date": 1862, "language": "fr"}
    site.artwork("private", SONNET, form="score", publish_text=False, **BY_SUBJECT)
    site.artwork("credited", SONNET, colour="subject", sorting="context", drawing=3, **credit)
    for name in BORROWED:
        site.write(f"exhibits/{name}.md", (SHOWCASE / "exhibits" / f"{name}.md").read_bytes())
    filler = "Walking is slow, and so is talking.\n\n" * 40
    table = f"|{' heading |' * 12}\n|{' - |' * 12}\n|{' cell |' * 12}\n"
    site.write("notes.md", f'{filler}Walking, the king\'s *old* cook picks "samphire".\n\n{table}')
    site.run("--frozen")
    return site


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(site):
    """The gallery's address, under a sub-path of a server."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/gallery/"
    server.shutdown()


def is_seen(locator):
    """Whether it lies within the screen, with nothing on top of it."""
    return locator.evaluate(
        """(element) => [...element.getClientRects()].every(({ x, y, width, height }) => (
          y >= 0 && y + height <= innerHeight && x >= 0 && x + width <= innerWidth
          && element.contains(document.elementFromPoint(x + width / 2, y + height / 2))
        )) && element.checkVisibility()"""
    )


def swipe(page, x, y, up):
    """The finger rests before it lifts, or the page would coast on and swallow the next tap."""
    touch, now = page.context.new_cdp_session(page), time.time()
    way = [[{"x": x, "y": y - part * up}] for part in (0, 0.5, 1)]
    events = zip(["touchStart", "touchMove", "touchMove", "touchEnd"], [*way, []], strict=True)
    for seconds, (kind, points) in enumerate(events, -3):
        event = {"type": kind, "touchPoints": points, "timestamp": now + seconds}
        touch.send("Input.dispatchTouchEvent", event)
