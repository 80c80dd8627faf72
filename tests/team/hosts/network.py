"""Hosts on one machine: network namespaces on a bridge, each with its own clone and home. Needs root."""

import contextlib
import os
import subprocess
import sys

from cluster import Cluster

HUB_ADDRESS = "10.77.0.1"  # Inside namespaces that have no way out.


def ip(*arguments):
    subprocess.run(["ip", *arguments], check=True)


class Host:
    def __init__(self, network, number):
        self.name, self.link, self.network = f"{network.hub}-{number}", f"host{number}", network
        self.home = network.folder / f"host{number}"
        self.clone = self.home / "clone"
        self.home.mkdir()
        (self.home / ".gitconfig").write_text(f"[user]\nname = Host {number}\nemail = host{number}@example.com\n")
        network.add_namespace(self.name)
        ip("-n", network.hub, "link", "add", self.link, "type", "veth", "peer", "name", "eth0", "netns", self.name)
        ip("-n", network.hub, "link", "set", self.link, "master", "bridge0", "up")
        ip("-n", self.name, "address", "add", f"10.77.0.{number + 1}/24", "dev", "eth0")
        ip("-n", self.name, "link", "set", "eth0", "up")
        self.run("git", "clone", "--quiet", f"git://{HUB_ADDRESS}/remote.git", self.clone, cwd=self.home)

    def start(self, *command, cwd=None, **options):
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.home), "ACCORD_DB": self.network.url}
        command = [sys.executable, "-m", *command] if command[0] == "accord" else command
        return subprocess.Popen(
            ["ip", "netns", "exec", self.name, *command], cwd=cwd or self.clone, env=environment, **options
        )

    def run(self, *command, **options):
        with self.start(*command, stdout=subprocess.PIPE, text=True, **options) as process:
            output = process.communicate()[0]
        assert process.returncode == 0, (command, output)
        return output

    def set_connected(self, is_connected):
        """Off the bridge, its packets vanish and nothing tells it so."""
        ip("-n", self.network.hub, "link", "set", self.link, *(["master", "bridge0"] if is_connected else ["nomaster"]))


class Network(contextlib.ExitStack):
    """The hub has the database, and serves `folder/remote.git`."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.hub = folder, f"accord{os.getpid()}"

    def build(self, hosts):
        self.add_namespace(self.hub)
        # Left to itself a bridge takes its lowest port's address, and drops what is sent to the one that it had before.
        ip("-n", self.hub, "link", "add", "bridge0", "address", "02:00:00:00:00:01", "type", "bridge")
        ip("-n", self.hub, "address", "add", f"{HUB_ADDRESS}/24", "dev", "bridge0")
        ip("-n", self.hub, "link", "set", "bridge0", "up")
        inside = ["ip", "netns", "exec", self.hub]
        daemon = [
            "git",
            "daemon",
            "--export-all",
            "--enable=receive-pack",
            "--max-connections=0",
            f"--listen={HUB_ADDRESS}",
        ]
        self.keep(subprocess.Popen([*inside, *daemon, f"--base-path={self.folder}"], stderr=subprocess.DEVNULL))
        self.cluster = self.enter_context(Cluster(HUB_ADDRESS, durable=True, prefix=inside))
        self.url = self.cluster.new_database()
        return [Host(self, number) for number in range(1, hosts + 1)]

    def add_namespace(self, name):
        ip("netns", "add", name)
        self.callback(self._remove_namespace, name)
        ip("-n", name, "link", "set", "lo", "up")

    def keep(self, process):
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def query(self, statement):
        """By the server's own socket, so that no host needs to be connected."""
        database = self.url.rpartition("/")[2]
        ((schema,),) = self.cluster.administer("SELECT nspname FROM pg_namespace WHERE nspname ~ '^accord_'", database)
        return self.cluster.administer(statement.replace("FROM ", f"FROM {schema}."), database)

    def _remove_namespace(self, name):
        """All that runs in it was started from here."""
        for pid in subprocess.check_output(["ip", "netns", "pids", name], text=True).split():
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(pid), 9)
        ip("netns", "delete", name)
