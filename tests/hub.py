"""A stand-in for the Hugging Face Hub on 127.0.0.1, which notes each file that is fetched."""

import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ROUTES = {
    "info": r"/api/models/(?P<name>[^/]+/[^/]+)(/revision/(?P<revision>[^/]+))?",
    "tree": r"/api/models/(?P<name>[^/]+/[^/]+)/tree/(?P<revision>[^/]+)",
    "file": r"/(?P<name>[^/]+/[^/]+)/resolve/(?P<revision>[^/]+)/(?P<file>.+)",
}


def sha(content):
    return hashlib.sha1(content).hexdigest()


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.commits, self.files, self.fetched = {}, {}, []

    def offer(self, name, files, branch="main"):
        commit = sha(repr([name, branch, files]).encode())
        self.commits |= {(name, branch): commit, (name, commit): commit}
        self.files[commit] = files
        return commit


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.split("?")[0]
        for route, pattern in ROUTES.items():
            if found := re.fullmatch(pattern, path):
                commit = self.server.commits.get((found["name"], found["revision"] or "main"))
                if commit:
                    return getattr(self, route)(found, commit, self.server.files[commit])
        return self.reply(b"{}", 404, {"X-Error-Code": "RepoNotFound"})

    def do_HEAD(self):
        self.do_GET()

    def info(self, found, commit, files):
        siblings = [{"rfilename": name} for name in files]
        self.reply(json.dumps({"id": found["name"], "sha": commit, "siblings": siblings}).encode())

    def tree(self, found, commit, files):
        entries = [
            {"type": "file", "path": name, "size": len(content), "oid": sha(content)}
            for name, content in files.items()
        ]
        self.reply(json.dumps(entries).encode())

    def file(self, found, commit, files):
        content = files.get(found["file"])
        if content is None:
            return self.reply(b"", 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit})
        if self.command == "GET":
            self.server.fetched.append(found["file"])
        return self.reply(content, 200, {"ETag": f'"{sha(content)}"', "X-Repo-Commit": commit})

    def reply(self, body, status=200, headers=None):
        self.send_response(status)
        for key, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(key, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass
