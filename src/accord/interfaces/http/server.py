"""The server's life: listen, say where, serve, and end promptly on a signal."""

import asyncio
import errno
import gc
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import NamedTuple

import uvicorn

from accord.context import Caller, Context
from accord.errors import AccordError, Code
from accord.interfaces.crew import Crew
from accord.interfaces.http.api import Api
from accord.interfaces.http.app import Site
from accord.interfaces.http.duties import Duties
from accord.interfaces.http.guard import Guard, is_loopback
from accord.interfaces.http.keys import Keys
from accord.interfaces.http.logs import Log
from accord.interfaces.http.routes import STREAM_PATH
from accord.landing import worker

MAX_CONNECTIONS = 900  # Under the usual limit of 1,024 open files.
_GRACE_SECONDS = 3
_PROBES = ("/healthz", "/readyz")


class Options(NamedTuple):
    host: str
    port: int
    allowed_hosts: Sequence[str]
    opens_browser: bool = False
    mcp_only: bool = False
    core_only: bool = False


def serve(context: Context, options: Options) -> None:
    crew = Crew()
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(options))
        log = stack.enter_context(Log())
        home = stack.enter_context(Context(context.home, context.store_address, Caller(), progress=crew.keep_going))
        keys, duties = Keys(home), Duties(home, crew, log)
        if home.has_repository and not options.mcp_only:
            stack.enter_context(worker.standing(home))
        stack.callback(duties.join, _GRACE_SECONDS)
        stack.callback(crew.stop, _GRACE_SECONDS)
        _Server(home, crew, duties, keys, log, options).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, home: Context, crew: Crew, duties: Duties, keys: Keys, log: Log, options: Options) -> None:
        self._crew, self._duties, self._keys, self._log, self._options = crew, duties, keys, log, options
        api = Api(home, crew)
        self._site = Site(home, crew, api, keys, core_only=options.core_only)
        self._known_paths = {*api.routes, *_PROBES, STREAM_PATH, "/mcp", "/metrics"}
        site = self._site.app(mcp_only=options.mcp_only)
        app = Guard(site, options.host, options.allowed_hosts, self._record, self._is_full)
        super().__init__(
            uvicorn.Config(
                app,
                interface="asgi3",
                ws="none",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                timeout_keep_alive=75,
                timeout_graceful_shutdown=_GRACE_SECONDS,
            )
        )
        # Uvicorn sends itself the signal again once it has stopped, and that is a clean end.
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, self.handle_exit)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As `nohup` has it.
            signal.signal(signal.SIGHUP, self.handle_exit)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        loop = asyncio.get_running_loop()

        def stir(is_event: bool) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self._site.streams.stir, is_event)

        if not self._options.mcp_only:
            self._duties.start(stir)
        gc.freeze()
        assert sockets
        self._announce(sockets[0].getsockname()[1])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._log.note("stopping")
        self._crew.stopping.set()
        self._site.streams.close()
        await super().shutdown(sockets)

    def _is_full(self) -> bool:
        return len(self.server_state.connections) > MAX_CONNECTIONS

    def _announce(self, port: int) -> None:
        options = self._options
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(options.host, options.host)
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        lines = [f"Accord serves {url}{'/mcp' * options.mcp_only}", f"The operator's token is in {self._keys.file}"]
        if sys.stdout.isatty() and not options.mcp_only:
            lines.append(f"To open the dashboard, signed in: {self._keys.link(url)}")
        if not is_loopback(options.host):
            lines.append("It listens beyond this machine, and tokens travel in the clear unless TLS is in front.")
        print(*lines, sep="\n", flush=True)
        self._log.note("listening", url=url)
        if options.opens_browser:
            threading.Thread(target=webbrowser.open, args=(self._keys.link(url),), daemon=True).start()

    def _record(self, method: str, path: str, status: int, seconds: float) -> None:
        """Not the query, nor a path that we do not know: either may hold a secret."""
        route = path if path in self._known_paths else "other"
        self._site.metrics.note_call(route, status, seconds)
        if status >= 400 or not (path in _PROBES or sys.stderr.isatty()):
            self._log.note("call", method=method, route=route, status=status, ms=round(seconds * 1000, 1))


def _listen(options: Options) -> socket.socket:
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    try:
        listener = socket.create_server((options.host, options.port), family=family, backlog=MAX_CONNECTIONS)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"Port {options.port} of {options.host} is already in use."
            hint = "If `accord serve` is running there, use that one. Otherwise choose another `--port`; 0 picks one."
            raise AccordError(Code.SYSTEM_ERROR, problem, hint) from None
        problem = f"Port {options.port} of {options.host} cannot be listened on: {error.strerror}."
        raise AccordError(Code.SYSTEM_ERROR, problem, "Choose another with `--port`, or check `--host`.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
    return listener
