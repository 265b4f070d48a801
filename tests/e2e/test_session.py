"""The interactive session, on a real pseudo-terminal of 80 columns."""

import contextlib
import os
import re
import signal
import termios

import pytest
from terminal_session import in_terminal
from till_project import BUG, CURE, KEY

PROMPT = b"rook> "
CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"


class Session:
    def __init__(self, screen):
        self.screen = screen
        self.greeting = self.until(PROMPT)

    def until(self, text):
        """What was shown since the last call, without colours and redrawn status lines."""
        start = self.screen.read_up_to
        shown = self.screen.read_until(text)[start : self.screen.read_up_to].decode()
        lines = re.sub(r"\x1b\[[0-9;]*[mK]", "", shown).split("\r\n")
        return "\n".join(line.rpartition("\r")[2] for line in lines)

    def press(self, keys):
        os.write(self.screen.descriptor, keys.encode())

    def enter(self, line):
        self.press(line + "\r")
        return self.until(b"\n" + PROMPT)

    def is_in_usual_mode(self):
        usual = termios.ICANON | termios.ECHO | termios.ISIG
        return termios.tcgetattr(self.screen.descriptor)[3] & usual == usual


@contextlib.contextmanager
def session_in(rook, folder, env=None):
    with in_terminal(rook, [], folder, env) as screen:
        yield Session(screen)


@pytest.fixture
def session(project):
    project.save_overdraft()
    project.arguments()
    with session_in(project.rook, project.folder) as opened:
        yield opened


def too_wide(text, width=80):
    """Commands stay on one line, to be copied."""
    lines = [line for line in text.splitlines() if len(line) > width]
    return [line for line in lines if not re.search(r"^ *(\S*rook|git)\b|^ *\S+$", line)]


def test_without_a_terminal_it_prints_help(rook):
    result = rook()
    assert result.returncode == 0
    assert "rook [OPTIONS]" in result.stdout
    assert result.stdout == rook("--help").stdout


def test_it_opens_with_what_it_knows(session):
    for fact in ("2 actions, as user", "1 approved", "the-rule", "It holds.", "cx_001"):
        assert fact in session.greeting
    assert not too_wide(session.greeting)


def test_it_opens_without_a_model_or_with_a_broken_one(rook):
    with session_in(rook, rook.folder) as session:
        assert "not mapped yet" in session.greeting
        (rook.folder / "rook").mkdir()
        (rook.folder / "rook/rook.yaml").write_text("version: 1\nactoins: {}\n")
        assert "rook.yaml:2:1: error" in session.enter("status")


def test_help_fits_the_screen(session):
    listing = session.enter("help")
    commands = re.findall(r"^  (\w+(?: \w+)?)  ", listing, re.MULTILINE)
    assert {"run", "list", "explain", "replay", "verify", "fix", "exit"} < set(commands)
    pages = "".join(session.enter(f"help {command}") for command in commands)
    assert "--patch FILE" in pages
    assert not too_wide(listing + pages)


def test_a_mistake_does_not_end_it(session):
    assert "did you mean 'status'?" in session.enter("stauts")
    assert "a quote is not closed" in session.enter("eval 'x")
    assert "cx_009" in session.enter("explain cx_009").partition("error")[2]
    assert '\n"é b"\n' in session.enter("""rook eval '"é" + " b"'""")


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("expl\tc\t", "explain cx_001 "),
        ("run --rul\t\t", "run --rule the-rule "),
        ("fix cx_001 --patch m\t", "fix cx_001 --patch my\\ fix.patch "),
        ("help sta\t", "help status "),
    ],
)
def test_tab_completes(session, project, typed, completed):
    (project.folder / "my fix.patch").touch()
    session.press(typed + "--help\r")
    session.until(b"\n" + PROMPT)
    stored = (project.rook.home / "history").read_text().splitlines()[-1]
    assert stored.encode().decode("unicode_escape") == completed + "--help"


def test_history_outlasts_a_session_but_keeps_no_password(rook):
    with session_in(rook, rook.folder) as session:
        session.enter("eval 6*7")
        session.enter("help https://me:hunter2@example.test/shop")
    history = rook.home / "history"
    assert "hunter2" not in history.read_text()
    assert history.stat().st_mode & 0o077 == 0
    with session_in(rook, rook.folder) as session:
        assert "\n42\n" in session.enter(UP)


def test_ctrl_c_drops_the_line_or_stops_the_command(session, project):
    session.press("exi" + CTRL_C)
    session.until(b"\n" + PROMPT)
    project.model["rules"][0]["check"] = "account.balance <= 5"
    project.arguments()

    session.press("run --sandbox none --sequences 100000000 --seconds 250\r")
    session.until(b"requests/s")
    session.press(CTRL_C)
    assert "interrupted" in session.until(b"\n" + PROMPT)
    assert project.app_is_gone()

    again = session.enter("run --sandbox none --sequences 30 --seed 1")
    assert "held" in again
    assert "interrupted" not in again
    assert not too_wide(again)


@pytest.mark.parametrize(
    ("ending", "code"), [("exit\r", 0), (CTRL_D, 0), (signal.SIGTERM, 2), (signal.SIGHUP, 2)]
)
def test_the_terminal_is_restored(session, ending, code):
    assert not session.is_in_usual_mode()
    if isinstance(ending, str):
        session.press(ending)
    else:
        session.press("half a li")
        session.screen.process.send_signal(ending)
    assert session.screen.process.wait(60) == code
    assert session.is_in_usual_mode()


def test_a_fix_shows_its_diff_and_asks_before_it_pushes(till):
    till.git("remote", "add", "origin", "https://github.com/acme/till.git")
    patch = till.write_patch(("orders.py", BUG, CURE))
    with session_in(till.rook, till.folder, {"ROOK_ENV_TILL_KEY": KEY}) as session:
        session.press(f"fix cx_001 --sequences 60 --seed 1 --patch ../{patch.name}\r")
        shown = session.until(b"[y/N]")
        assert "acme/till" in shown
        assert session.is_in_usual_mode()
        shown += session.enter("n")
    assert re.search(rb"\x1b\[32m\+ +" + re.escape(CURE.encode()), session.screen.shown)
    assert "is verified" in shown
    assert not too_wide(shown)
    assert till.fix_branches()


def test_a_narrow_terminal_breaks_neither_cells_nor_commands(session, project):
    termios.tcsetwinsize(session.screen.descriptor, (24, 60))
    project.launch("overdraft")
    project.arguments()
    shown = session.enter("run --sandbox none --sequences 50 --seed 1")
    assert "→ account1" in shown
    assert re.search(r"rook fix cx_\d+ --patch FILE.* --sandbox none\n", shown)
    assert not too_wide(shown, 60)
