"""A real `accord serve`, and a plain client for it."""

import contextlib
import http.client
import json
import os
import re
import subprocess
import urllib.parse
from typing import NamedTuple

from support import ACCORD


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def data(self):
        assert self.status == 200, self.text
        return json.loads(self.text)["data"]

    @property
    def refusal(self):
        return self.status, json.loads(self.text)["error"]["code"]


class Server(NamedTuple):
    process: subprocess.Popen
    url: str
    token: str | None
    log: object

    def holding(self, token):
        return self._replace(token=token)

    def as_agent(self, name):
        return self.holding(self.post("token/create", agent=name).data["token"])

    def get(self, path, **query):
        return self.send("GET", f"/v1/{path}?{urllib.parse.urlencode(query, doseq=True)}")

    def post(self, path, **body):
        return self.send("POST", f"/v1/{path}", json.dumps(body))

    def send(self, method, path, body=None, **headers):
        with self.opened(method, path, body, **headers) as reply:
            return Answer(reply.status, reply.headers, reply.read().decode())

    @contextlib.contextmanager
    def opened(self, method, path, body=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        with contextlib.closing(http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=60)) as connection:
            connection.request(method, path, body, bearer | headers)
            with connection.getresponse() as reply:
                yield reply


@contextlib.contextmanager
def serving(repo, *arguments, **variables):
    """With the operator's token. `arguments` replace the plain `serve`."""
    command = [*ACCORD, "-C", repo.path, *(arguments or ["serve"]), "--port", "0"]
    log = repo.path.parent / f"{repo.path.name}-serve.log"
    with (
        log.open("a") as stderr,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=stderr, text=True, env=os.environ | variables
        ) as process,
    ):
        try:
            url = re.search(r"http://[^/\s]+", process.stdout.readline())
            assert url, log.read_text()
            yield Server(process, url[0], (repo.path / ".git/accord/token").read_text().strip(), log)
        finally:
            process.terminate()
