import os
import signal
import subprocess
import sys

import psutil

from accord.commands import TAIL_BYTES, as_argv, environment_without_credentials, run_command

from support import wait_until


def run(script, folder, timeout=30):
    return run_command(as_argv(script), folder, os.environ, timeout)


def has_ended(pid_file):
    try:
        return psutil.Process(int(pid_file.read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_keeps_the_tail_of_output_that_is_long_or_not_text(tmp_path):
    outcome = run(r"yes | head -c 3000000; echo end; printf '\377\0' >&2; cat; exit 3", tmp_path)
    assert (outcome.exit_code, len(outcome.stdout), outcome.stdout[-4:]) == (3, TAIL_BYTES, "end\n")
    assert outcome.stderr == "\ufffd\ufffd"


def test_a_timeout_ends_the_whole_group_and_keeps_what_was_said(tmp_path):
    outcome = run("sleep 60 & echo $! > pid; echo started; yes >&2", tmp_path, timeout=1)
    assert (outcome.exit_code, outcome.stdout) == (None, "started\n")
    wait_until(lambda: has_ended(tmp_path / "pid"))


def test_a_child_left_in_the_background_is_not_waited_for(tmp_path):
    assert run("sleep 600 & echo $! > pid", tmp_path).exit_code == 0
    wait_until(lambda: has_ended(tmp_path / "pid"))


def test_the_command_dies_with_its_caller(tmp_path):
    script = "echo $$ > draft; mv draft pid; exec sleep 600"
    program = f"from accord.commands import *; run_command(as_argv({script!r}), '.', os.environ, 600)"
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path) as caller:
        wait_until((tmp_path / "pid").exists)
        caller.send_signal(signal.SIGKILL)
    wait_until(lambda: has_ended(tmp_path / "pid"))


def test_a_missing_program_is_a_result(tmp_path):
    assert run(["no-such-program"], tmp_path).exit_code == 127


def test_credentials_are_passed_only_by_name(monkeypatch):
    secret = {"GITHUB_TOKEN": "x", "OPENAI_API_KEY": "x", "SSH_AUTH_SOCK": "x", "DATABASE_URL": "pg://me:pw@host/db"}
    plain = {"AUTHOR": "x", "KEYBOARD": "x", "NPM_TOKEN": "x"}
    for name, value in (secret | plain | {"GIT_DIR": "x", "ACCORD_DB": "x"}).items():
        monkeypatch.setenv(name, value)
    passed = environment_without_credentials(["NPM_TOKEN", "ACCORD_DB"])
    assert passed.keys() & {*secret, *plain, "GIT_DIR", "ACCORD_DB"} == set(plain)
