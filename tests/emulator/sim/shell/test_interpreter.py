import shlex
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from magnet.emulator.sim.shell.syntax import ShellSyntaxError, parse

quick = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)

SCRIPTS = [
    """echo 'a  b' "c  d" e\\ f 'it'"'"'s' ''""",
    "false; echo X4EXIT:$?",
    "true && echo a || echo b; false && echo c || echo d; ! true; echo $?",
    '\n  if [ -d "d" ]; then\n    echo "Exists"\n  else\n    echo "No"\n  fi\n  ',
    "if false; then echo a; elif [ 2 -gt 1 ]; then echo b; else echo c; fi",
    """x='a  b'; printf '[%s]' $x "$x" ${x}c '$x' "\\$x" $missing "$missing" """,
    'echo "$(echo "a  b" | grep a)" `echo c` # a comment',
    "echo a > f; echo b >> f; cat f; wc -l < f; cat missing 2>/dev/null; echo $?",
    "mkdir -p d/e; touch d/a.md 'd/b c.md' d/.h d/e/x.md; echo d/* d/*/*.md 'd/*' d/z* d/*/",
    "mkdir d; touch d/a 'd/b c'; for f in d/*; do echo \"<$f>\"; done; rm -r d/*; ls d",
    "mkdir -p a/b; echo x > a/b/f; mkdir c; cp -a a/. c/; mv c/b/f c/g; find c | sort",
    "mkdir -p a/b; touch a/f a/b/g; find a/ -mindepth 1 -type f -delete; find a -type f -o -type d",
    "mkdir a; echo x > a/f; grep -r '' a; grep -c y a/f; echo 'a|b' | grep 'a|b'",
    "printf 'a\\nb\\nc' | grep 'a\\|c'; printf 'a\\nb\\nc\\n' | tail -2 | head -n 1",
    "mkdir d; (cd d; touch f; exit 3); echo $?; ls d; { echo a; echo b; } | wc -l",
    "sh -c 'echo a; exit 4; echo b'; exit",
    "set -e; echo a; false; echo b",
    "set -e; false || echo a; false && echo b; ! true; false | cat; true && false; echo c",
    "set -e; if false; then echo a; fi; if (false; echo b); then false; echo c; fi; echo d",
    "set -e; for x in a b; do echo $x; false; done; echo c",
    "set -e; for x in a; do false && true; done; { false && true; }; echo b; (exit 3); echo c",
    "(set -e; false; echo a); false; echo b; set -e; set +e; false; echo c",
    "set -e; sh -c 'false; echo a'; echo $(false) b; x=1; echo c; x=$(exit 3); echo d",
    "set -e; { false; echo a; } | cat; echo b; cat missing; echo c",
]


@pytest.mark.skipif(not shutil.which("sh"), reason="there is no sh to compare with")
@pytest.mark.parametrize("script", SCRIPTS)
def test_agrees_with_a_real_shell(sh, tmp_path, script):
    (tmp_path / "real").mkdir()
    real = subprocess.run(
        ["sh", "-c", script], cwd=tmp_path / "real", capture_output=True, text=True
    )
    ours = sh(f"cd /data/local/tmp\n{script}")
    assert (ours.out.split(), ours.status) == (real.stdout.split(), real.returncode)


@quick
@given(st.text(st.characters(codec="utf-8")))
def test_quoted_text_arrives_unchanged(sh, text):
    assert sh(f"printf %s {shlex.quote(text)}").out == text


@quick
@given(st.lists(st.sampled_from([*"'\"\\$`(){};&|<> \n#*a", "if ", "then ", "fi", "$(", "for "])))
def test_any_script_is_run_or_refused(sh, pieces):
    script = "".join(pieces)
    result = sh(script)
    with suppress(ShellSyntaxError):
        parse(script)
        return
    assert result.status == 1
    assert "syntax error" in result.err


def test_shared_storage_is_one_tree(sh):
    sh("echo hello > /sdcard/Download/a")
    assert sh("cat /storage/emulated/0/Download/a /data/media/0/Download/a").out == "hello\n" * 2


def test_errors_name_the_file_as_the_phone_knows_it(sh):
    result = sh("cat /sdcard/missing")
    assert (result.status, result.err) == (1, "cat: /sdcard/missing: No such file or directory\n")


def test_programs_of_the_host_are_not_found(sh):
    assert [sh(name).status for name in ("python3", "/bin/sh", "uname")] == [127] * 3


def test_paths_stay_in_the_phones_folder(sh, system, tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("private")
    (system.state.storage.root / "link").symlink_to(tmp_path)
    for path in (
        outside,
        "../../outside.txt",
        "/sdcard/../../../../../outside.txt",
        "/link/outside.txt",
    ):
        assert "private" not in sh(f"cat {path}; grep -r priv /; cp -a / /sdcard; cat /*/*").out
        sh(f"echo changed > {path}; rm -rf {path}")
    assert outside.read_text() == "private"


def test_sqlite_opens_no_other_file(sh, tmp_path):
    outside = tmp_path / "outside.db"
    with closing(sqlite3.connect(outside)) as database:
        database.execute("CREATE TABLE private (x)")
    for statement in (
        f"ATTACH '{outside}' AS other",
        f"ATTACH '{outside}' || '' AS other",
        f"VACUUM INTO '{tmp_path / 'copy.db'}'",
        f"PRAGMA temp_store_directory = '{tmp_path}'",
        f".open {outside}",
    ):
        assert sh(f"sqlite3 /sdcard/a.db {shlex.quote(statement)}").status == 1
    assert not (tmp_path / "copy.db").exists()
