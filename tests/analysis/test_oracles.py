"""Real compilers and interpreters agree with the cases: each side works alone, and only a HIGH breaks the merge."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from analysis.cases import go, java, javascript, python, rust, typescript
from analysis.scenes import edited

# Tests have an empty home, and rustup keeps its toolchains in the real one.
RUSTUP_HOME = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))

COMPILE_EACH = """
import java.nio.file.*;
import java.util.stream.*;

class CompileEach {
    public static void main(String[] folders) throws Exception {
        var quiet = java.io.OutputStream.nullOutputStream();
        for (String folder : folders) {
            var sources = Files.walk(Path.of(folder)).map(Path::toString).filter(path -> path.endsWith(".java"));
            var arguments = Stream.concat(Stream.of("-proc:none"), sources).toArray(String[]::new);
            System.out.println(javax.tools.ToolProvider.getSystemJavaCompiler().run(null, quiet, quiet, arguments));
        }
    }
}
"""


def succeeds(folder, *command, **variables):
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True).returncode == 0


def run_python(folders):
    script = "import pathlib, runpy, importlib\n" + (
        "for file in pathlib.Path('src').glob('shop/*.py'): importlib.import_module(f'shop.{file.stem}')\n"
        "for file in pathlib.Path().glob('main.py'): runpy.run_path(str(file))"
    )
    return [succeeds(folder, sys.executable, "-S", "-c", script, PYTHONPATH="src") for folder in folders]


def run_node(folders):
    script = "for (const file of require('fs').readdirSync('.')) import(`${process.cwd()}/${file}`)"
    (runner := folders[0].parent / "import-each.js").write_text(script)
    return [succeeds(folder, "node", runner) for folder in folders]


def run_tsc(folders):
    return [succeeds(folder, "tsc", "--noEmit", "--lib", "es2020", "--module", "preserve") for folder in folders]


def run_go(folders):
    return [
        succeeds(folder, "go", "build", "-trimpath", "./...", GOTOOLCHAIN="local", GOPROXY="off") for folder in folders
    ]


def run_rustc(folders):
    def check(folder, root, *options):
        command = ("rustc", "--edition=2021", "--crate-type=lib", "--emit=metadata", root, *options)
        return not (folder / root).exists() or succeeds(folder, *command, RUSTUP_HOME=RUSTUP_HOME)

    library = ("src/lib.rs", "--crate-name=shop_core")
    test = ("tests/it.rs", "--extern=shop_core=libshop_core.rmeta")
    return [check(folder, *library) and check(folder, *test) for folder in folders]


def run_javac(folders):
    """In one process, since starting the JVM costs more than all the compiling."""
    launcher = folders[0].parent / "CompileEach.java"
    launcher.write_text(COMPILE_EACH)
    output = subprocess.check_output(["java", "-XX:TieredStopAtLevel=1", launcher, *folders], text=True)
    return [status == "0" for status in output.split()]


@pytest.mark.parametrize(
    ("language", "program", "oracle"),
    [
        (python, sys.executable, run_python),
        (javascript, "node", run_node),
        (typescript, "tsc", run_tsc),
        (go, "go", run_go),
        (rust, "rustc", run_rustc),
        (java, "javac", run_javac),
    ],
    ids=["python", "node", "tsc", "go", "rustc", "javac"],
)
def test_the_toolchain_agrees(tmp_path, language, program, oracle):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    unseen = getattr(language, "UNSEEN_BY_THE_ORACLE", ())
    cases = [case for case in language.CASES if case.name not in unseen]
    base = edited({}, language.BASE)
    trees = {}
    for case in cases:
        trees[case.name, "change"] = edited(base, case.change), True
        trees[case.name, "use"] = edited(base, case.use), True
        trees[case.name, "merge"] = edited(edited(base, case.change), case.use), not case.breaks

    distinct = list({repr(files): files for files, _ in trees.values()}.values())
    verdicts = oracle([write(tmp_path / str(number), files) for number, files in enumerate(distinct)])

    assert [key for key, (files, works) in trees.items() if verdicts[distinct.index(files)] != works] == []


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder
