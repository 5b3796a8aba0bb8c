from tests.support.checked import playbook, png


async def test_the_run_form_uploads_a_file(wordpress, site, open_ui, tmp_path):
    (file := tmp_path / "van.png").write_bytes(png())
    step = ("upload_media", {"file": "{{input.hero}}"})
    site.create(playbook("hero", step, inputs={"hero": {"type": "string", "format": "file"}}))
    async with open_ui(site) as ui:
        await ui.see("Steps", "hero")
        await ui.press("enter")
        await ui.see("^r run")
        await ui.type(str(file))
        await ui.press("ctrl+r")
        await ui.see("✓ Succeeded")

    assert next(wordpress.content.rglob("van.png")).read_bytes() == png()
