from contextlib import suppress

import pytest

from respira_tui.errors import RespiraError
from tests.ui.scenes import CASE_STUDY, REBRAND, add_gate, create, playbook, titles, update

THREE = playbook("three", "Three posts", create("One", "first"), create("Two", "second"), create("Three"))


@pytest.fixture
def held(wordpress):
    return add_gate(wordpress)


async def start(ui, *keys):
    await ui.press("enter")
    await ui.see("^r run")
    await ui.press(*keys, "ctrl+r")


@pytest.mark.parametrize("kind", ["rest", "ssh"])
async def test_steps_and_changes_appear_while_it_runs(wordpress, held, open_ui, kind):
    site = wordpress.connect(kind)
    site.create(THREE)
    async with open_ui(site) as ui:
        with held():
            await start(ui)
            await ui.see("step 2 of 3", "✓ 1", "▸ 2", "○ 3", '"One"', "first.id", "Cancel run")
            assert "Restore" not in ui.text
            if kind == "ssh":
                await ui.snapshot("running", settle=False)
        await ui.see("✓ Succeeded", "✓ 3", '"Three"', "r Restore")


@pytest.mark.parametrize("kind", ["rest", "local"])
async def test_cancel_stops_between_steps_and_undoes(wordpress, held, open_ui, kind):
    site = wordpress.connect(kind)
    site.create(THREE)
    async with open_ui(site) as ui:
        with held():
            await start(ui)
            await ui.see("▸ 2")
            await ui.press("escape")
            await ui.see("The run has not finished")
            if kind == "local":
                await ui.snapshot("leaving", settle=False)
            await ui.press("tab", "enter")
            await ui.see("Stopping before the next step")
            await ui.until(lambda: ui.app.link.pending == 1, "the site to take the request")
        await ui.see("■ Cancelled", "○ 3", "undone")
    assert titles(wordpress) == ["Hello world!"]


async def test_a_failed_step_is_named_and_the_rest_undone(wordpress, site, open_ui):
    site.create(playbook("bad", "Bad id", create("One"), update(9999, title="Two"), create("Three")))
    async with open_ui(site) as ui:
        await start(ui)
        await ui.see("✗ Failed", "▌✗ 2", "○ 3", "undone")
        assert "Restore" not in ui.text
        await ui.snapshot("failed")
    assert titles(wordpress) == ["Hello world!"]


async def test_preview_writes_nothing_and_leads_to_the_run(wordpress, site, open_ui):
    site.create(REBRAND)
    before = wordpress.dump()
    async with open_ui(site) as ui:
        await ui.press("p")
        await ui.see("^t preview")
        await ui.type("Acme\n")
        await ui.see("a run would change", "Hello world! → Hello from Acme", "[-WordPress-]{+Acme+}")
        await ui.snapshot("preview")
        assert wordpress.dump() == before
        assert site.sessions() == []
        await ui.press("ctrl+r")
        await ui.see("✓ Succeeded")
        assert titles(wordpress) == ["Hello from Acme", "Acme is here"]


async def test_the_form_keeps_what_was_typed(site, open_ui):
    site.create(CASE_STUDY)
    async with open_ui(site) as ui:
        await start(ui, "enter", *"fintech")
        await ui.see("✗")
        await ui.snapshot("missing-input")
        await ui.press("escape")
        await ui.see("Last run")
        await ui.press("enter")
        await ui.see("^r run", "fintech")
        await ui.type("Acme")
        site.delete("case-study-create")
        await ui.press("ctrl+r")
        await ui.see("✗", "case-study-create", "^r run", "Acme", "fintech")
    assert site.sessions() == []


async def test_on_production_the_enter_that_opens_the_form_cannot_run_it(make_wordpress, open_ui):
    wordpress = make_wordpress(constants={"WP_ENVIRONMENT_TYPE": "production"})
    site = wordpress.connect("local")
    site.create(playbook("one", "One post", create("One")))
    async with open_ui(site) as ui:
        await ui.see("PRODUCTION")
        await ui.press("enter")
        await ui.see("Run on production")
        await ui.press("enter")
        await ui.snapshot("production")
        assert site.sessions() == []
        await ui.press("enter")
        await ui.see("✓ Succeeded")


async def test_a_secret_input_is_never_on_the_screen(held, site, open_ui):
    definition = playbook(
        "secret", "Secret", create("One", content="{{input.token}}"), create("Two"), inputs=["token"]
    )
    definition["input_schema"]["properties"]["token"]["writeOnly"] = True
    site.create(definition)
    async with open_ui(site, (120, 40)) as ui:
        with held():
            await start(ui, *"hunter2-token")
            await ui.see("▸ 2", "Inputs")
            assert "hunter2" not in ui.text
        await ui.see("✓ Succeeded", "Audit trail")
        for _ in range(4):
            await ui.press("up")
            assert "hunter2" not in ui.text


async def test_a_lost_reply_shows_the_session_and_not_the_form(wordpress, held, site, open_ui):
    site.create(THREE)
    async with open_ui(site) as ui:
        with held():
            await start(ui)
            await ui.see("▸ 2")
            wordpress.restart_server()
        await ui.see("! Interrupted", "r Restore", "! 2 Create", "○ 3", "This step was under way")
        await ui.press("r")
        await ui.see("This takes back")
        await ui.press("tab", "enter")
        await ui.see("Undo restore")
    assert titles(wordpress) == ["Hello world!"]


async def test_history_shows_the_item_at_which_a_loop_was_killed(wordpress, site, open_ui):
    wordpress.mu_plugin(
        "killer", "add_action( 'save_post', fn( $id, $post ) => 'Two' === $post->post_title && exit, 10, 2 );"
    )
    loop = create("{{item}}") | {"for_each": "{{input.titles}}"}
    definition = playbook("loop", "Loop", create("First"), loop, create("Last"))
    site.create(
        definition | {"input_schema": {"type": "object", "properties": {"titles": {"type": "array"}}}}
    )
    with suppress(RespiraError):
        site.run("loop", {"titles": ["One", "Two", "Three"]})
    async with open_ui(site) as ui:
        await ui.press("h")
        await ui.see("Interrupted")
        await ui.press("enter")
        await ui.see("✓ 2.1", "! 2.2 Create")


async def test_a_playbook_that_changed_since_its_preview_is_previewed_again(wordpress, site, open_ui):
    site.create(playbook("one", "One post", create("One")))
    async with open_ui(site) as ui:
        await ui.press("p")
        await ui.see('New post "One"')
        site.update("one", {"steps": [create("Another")]})
        await ui.press("ctrl+r")
        await ui.see("has changed the playbook", 'New post "Another"')
    assert site.sessions() == []


async def test_a_step_that_the_user_may_not_run_is_named_before_the_form_is_filled(wordpress, site, open_ui):
    site.create(REBRAND)
    wordpress.add_user("eve", "editor")
    async with open_ui(wordpress.connect(user="eve")) as ui:
        await ui.see("Step 3 needs manage_options, which eve lacks.")
        await ui.press("enter")
        await ui.see("^r run")
        await ui.snapshot("barred")
