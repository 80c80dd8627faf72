"""Each language's own tools build and run a mended program."""

import os
import shutil
import subprocess
import sys

import pytest
from mending.conflicts import versions

from accord.mending.files import mend_file

PYTHON = """
    «import json
    ¦import math
    »

    def show(a«, b=json.dumps(2)¦, c=math.floor(3.5)»):
        parts = [a«, b¦, c»]
        print(*parts)


    show(1)
    """
JAVASCRIPT = """
    const parts = { a: 1«, b: two()¦, c: three()» };
    «function two() {
      return 2;
    }
    ¦function three() {
      return 3;
    }
    »console.log(...Object.values(parts));
    """
GO = """
    package main

    import (
    \t"fmt"
    «\t"math"
    ¦\t"strings"
    »)

    func show(a int«, b float64¦, c int») {
    \tfmt.Println(a«, b¦, c»)
    }

    func main() {
    \tshow(1«, math.Sqrt(4)¦, strings.Count("aaa", "a")»)
    }
    """
JAVA = """
    class Main {
        enum Part { A(1)«, B(2)¦, C(3)»; final int n; Part(int n) { this.n = n; } }
    «
        static void show(long n) {}
    ¦
        static void show(String n) {}
    »
        public static void main(String[] arguments) {
            for (Part part : Part.values()) System.out.print(part.n + " ");
        }
    }
    """
RUST = """
    enum Part { A«, B¦, C(u8)» }

    fn main() {
        for part in vec![Part::A«, Part::B¦, Part::C(3)»] {
            let n = match part {
                Part::A => 1,
    «            Part::B => 2,
    ¦            Part::C(n) => n,
    »        };
            print!("{} ", n);
        }
    }
    """
PROGRAMS = {
    "main.py": (PYTHON, [[sys.executable, "main.py"]]),
    "main.js": (JAVASCRIPT, [["node", "main.js"]]),
    "main.go": (GO, [["go", "run", "main.go"]]),
    "Main.java": (JAVA, [["javac", "Main.java"], ["java", "Main"]]),
    "main.rs": (RUST, [["rustc", "main.rs"], ["./main"]]),
}
# Toolchains keep their installations and caches under the real home, which the suite hides once a test begins.
ENVIRONMENT = {**os.environ, "GOTOOLCHAIN": "local", "NO_COLOR": "1"}


@pytest.mark.parametrize("path", PROGRAMS)
def test_a_mended_program_does_what_both_sides_meant(path, tmp_path):
    marked, commands = PROGRAMS[path]
    if not shutil.which(commands[0][0]):
        pytest.skip(f"{commands[0][0]} is not installed")
    (tmp_path / path).write_bytes(mend_file(*versions(marked)[:3], path).content)
    for command in commands:
        done = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert done.stdout.split() == ["1", "2", "3"]
