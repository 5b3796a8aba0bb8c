"""What the editor's tests share."""

from respira_tui.playbook.format.pointers import get
from respira_tui.ui.editor import EditorScreen
from tests.ui.scenes import create, playbook, update

LAUNCH = playbook(
    "launch",
    "Launch",
    {"tool": "respira_read_post", "capture": "welcome", "args": {"id": 1}},
    create("{{input.product}} is here", "post", content="Read {{welcome.title}} first."),
    update("{{post.id}}", excerpt="About {{input.product}}"),
    inputs=["product"],
    returns={"link": "{{post.link}}"},
)


async def calm(ui):
    """Wait until the editor has heard from the site about the last key."""

    def asking(worker):
        return (
            isinstance(worker.node, EditorScreen) and "check_soon" in worker.group and not worker.is_finished
        )

    for _ in range(2):
        await ui.until(lambda: not any(map(asking, ui.app.workers)), "the editor's checks")
        await ui.settle()


async def picture(ui, name):
    await calm(ui)
    ui.app.clear_notifications()
    for screen in ui.app.screen_stack:
        # A toast under a dialog leaves by the clock too.
        await screen.query("ToastHolder").remove()
    await ui.snapshot(name)


async def select(ui, *path):
    """Walk the outline to a node, by keyboard."""
    outline = ui.editor.outline
    if not outline.has_focus:
        await ui.press("escape")
    await ui.press("g", *["j"] * [node.path for node in outline.nodes].index(path))


async def edit_field(ui, step, *path):
    await select(ui, "steps", step)
    await ui.press("enter")
    await ui.press(*["tab"] * [field.path for field in ui.editor.form.fields].index(path))


async def command(ui, words):
    await ui.press("ctrl+p")
    await ui.see("Type to search")
    await ui.type(words + "\n")


def value(ui, *path):
    return get(ui.editor.document.definition, path)
