"""Each screen, from the key that opens it to the paint of its content."""

from tests.benchmarks.screen import TimedTerminal
from tests.benchmarks.stage import PROGRAM

SETTLE = 0.4


def fill(table):
    def visit(*steps):
        """Each step is keys, and the text that shows when they are done. The last one is timed."""

        def work(grown):
            env = grown.far.env | {"XDG_STATE_HOME": str(grown.new_folder())}
            with TimedTerminal([PROGRAM, "--site", grown.wordpress.path], env) as screen:
                took = screen.until("Job 0007")
                for keys, text in steps:
                    screen.listen(SETTLE)
                    took = screen.press(keys(grown) if callable(keys) else keys, text)
                return took

        return work

    def session(name, text):
        find = (lambda grown: getattr(grown, name) + "\r", text)
        return history, ("/", "id"), find

    history, form = ("h", "admin"), (("j", "event 0"), ("\r", "^r run"))
    table.same("Start, to the filled list", visit())
    table.same("List, to its end", visit(("G", "One post")))
    table.same("List, a key in the filter", visit(("/", "Filter"), ("9", " of "), ("9", " of ")))
    table.same("Palette", visit(("\x10", "Type to search")))
    table.same("Help", visit(("?", "Fill in")))
    table.same("Sites", visit(("s", "Sites")))
    table.same("Run form", visit(*form))
    table.same("Preview", visit(*form, ("Spring", "Spring"), ("\x14", "is coming")))
    table.grows("Run", visit(*form, ("Spring", "Spring"), ("\x12", "Restore")))
    table.same("Editor", visit(("j", "event 0"), ("e", "no problems")))
    table.grows("Editor, 20 or 200 steps, checked", visit(("e", "no problems")))
    table.same("History", visit(history))
    table.same("Session of 500 or 5,000 runs", visit(*session("batch_session", '"Post 1"')))
    table.grows("Session of a 0.5 or 5 MB page", visit(*session("page_session", "content")))
    table.grows(
        "Restore dialog, 500 or 5,000 posts", visit(*session("batch_session", '"Post 1"'), ("r", "Cancel"))
    )
