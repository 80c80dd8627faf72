"""As much of GitHub's API as a pull request needs, over a bare repository, for the real `gh` to talk to."""

import json
import os
import re
import socketserver
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, unquote, urlsplit

from support import Repo

GH = os.environ.get("ACCORD_TEST_GH")  # The program, as `tests/clients/run` sets it.
HOST = "github.localhost"
AUTHOR = "Tester"
COLLABORATORS = {"tester", "ann", "bob", "cy", "dee"}
TEAMS = {"payments"}


class RefusalError(Exception):
    pass


def _chunks(headers, stream):
    """`gh` streams a body that it reads from stdin."""
    yield stream.read(int(headers.get("Content-Length", 0)))
    while "Transfer-Encoding" in headers and (chunk := stream.read(int(stream.readline(), 16) + 2)[:-2]):
        yield chunk


class FakeGitHub:
    def __init__(self, remote):
        self.remote = remote
        self.pulls = []
        self.log = []  # What happened to them, in order.
        self.refuses = None  # A pattern for the paths that get a 403.
        self.has_drafts = True

    @contextmanager
    def serving(self, socket_file):
        github = self

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                body = json.loads(b"".join(_chunks(self.headers, self.rfile)) or "{}")
                try:
                    status, reply = 200, github._answer(self.command, urlsplit(self.path), body)
                except RefusalError as refusal:
                    status, reply = refusal.args[0], {"message": refusal.args[1]}
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(github._as_sent(reply)).encode())

            do_GET = do_POST = do_PATCH = do_DELETE = respond  # noqa: N815

            def log_message(self, *_):
                pass

        with socketserver.UnixStreamServer(str(socket_file), Handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()

    def clone(self):
        """Somebody else's checkout."""
        path = self.remote.path.with_name(f"clone-{len(list(self.remote.path.parent.glob('clone-*')))}")
        self.remote.git("clone", "--quiet", self.remote.path, path)
        return Repo(path)

    def merge(self, pull, method):
        """As the button does."""
        clone, head = self.clone(), f"origin/{pull['head']}"
        if method == "rebase":
            clone.git("-c", "user.name=GitHub", "cherry-pick", f"main..{head}")
        else:
            clone.git("merge", "--no-commit", "--squash" if method == "squash" else "--no-ff", head)
            clone.git("commit", "--message", pull["title"])
        clone.git("push", "--quiet", "origin", "main", f":{pull['head']}")
        pull.update(state="closed", merged_at="2026-01-01T00:00:00Z", merge_commit_sha=clone.git("rev-parse", "HEAD"))

    def _as_sent(self, reply):
        if isinstance(reply, list):
            return [self._as_sent(each) for each in reply]
        if "head" not in reply:
            return reply
        tip = self.remote.git("branch", "--list", "--format=%(objectname)", reply["head"])
        return reply | {"head": {"ref": reply["head"], "sha": tip or "0" * 40}}

    def _answer(self, method, url, body):
        if self.refuses and re.search(self.refuses, url.path):
            raise RefusalError(403, "Resource not accessible")
        if url.path.endswith("/graphql"):
            return {"data": self._graphql(body["query"], body.get("variables") or {})}
        match [method, *url.path.partition("/repos/acme/shop/")[2].split("/")]:
            case ["GET", "pulls"]:
                asked = dict(parse_qsl(url.query))
                wanted = (asked["state"], asked["head"], asked["base"])
                return [pull for pull in self.pulls if (pull["state"], f"acme:{pull['head']}", pull["base"]) == wanted]
            case ["POST", "pulls"]:
                return self._create(body)
            case [_, "pulls" | "issues", number, *rest]:
                return self._about(self.pulls[int(number) - 1], [method, *rest], body)
        raise RefusalError(404, "Not Found")

    def _create(self, fields):
        head, number = fields["head"].removeprefix("acme:"), len(self.pulls) + 1
        if fields["draft"] and not self.has_drafts:
            raise RefusalError(422, "Draft pull requests are not supported in this repository.")
        is_open = any((pull["head"], pull["state"]) == (head, "open") for pull in self.pulls)
        if is_open or not self.remote.git("rev-list", f"{fields['base']}..{head}") or len(fields["title"]) > 256:
            raise RefusalError(422, "Validation Failed")
        facts = {"number": number, "html_url": f"http://{HOST}/acme/shop/pull/{number}", "user": {"login": AUTHOR}}
        self.pulls.append(fields | facts | {"head": head, "state": "open", "labels": [], "reviewers": []})
        self.log.append("draft" if fields["draft"] else "ready")
        return self.pulls[-1]

    def _about(self, pull, request, body):
        match request:
            case ["GET" | "PATCH"]:
                pull.update(body)
                return pull
            case ["POST", "labels"]:
                self.log += [f"+{label}" for label in body["labels"] if label not in pull["labels"]]
                pull["labels"] = sorted({*pull["labels"], *body["labels"]})
            case ["DELETE", "labels", label]:
                self.log.append(f"-{label}")
                pull["labels"].remove(unquote(label))
            case ["POST", "requested_reviewers"]:
                return self._request_reviews(pull, set(body.get("reviewers", ())), set(body.get("team_reviewers", ())))
        return [{"name": label} for label in pull["labels"]]

    def _request_reviews(self, pull, users, teams):
        assert AUTHOR.lower() not in users, "the author must never be asked"
        if users - COLLABORATORS or teams - TEAMS:
            raise RefusalError(422, "Reviews may only be requested from collaborators.")
        pull["reviewers"] = sorted({*pull["reviewers"], *users, *teams})
        return pull

    def _graphql(self, query, variables):
        if "__type" in query:  # `gh` asks what this server can do.
            return {}
        if not query.startswith("mutation"):
            pull = self.pulls[variables["pr_number"] - 1]
            found = {"id": str(pull["number"]), "number": pull["number"], "state": pull["state"].upper()}
            return {"repository": {"pullRequest": found | {"isDraft": pull["draft"], "mergeStateStatus": "BLOCKED"}}}
        pull = self.pulls[int(variables["input"]["pullRequestId"]) - 1]
        if "enablePullRequestAutoMerge" in query:
            self.log.append(f"auto-merge by {variables['input']['mergeMethod']}")
        else:
            pull["draft"] = {"convertPullRequestToDraft": True, "markPullRequestReadyForReview": False}[
                re.search(r"\{(\w+)\(", query)[1]
            ]
            self.log.append("draft" if pull["draft"] else "ready")
        return {}
