"""Objects and values that WordPress or a plugin has no good words for."""

from respira_tui.jobs.reports.content import session_report
from tests.support.playbooks import run, step


def test_a_report_names_the_post_that_became_sticky(site):
    report = session_report(site, run(site, step("update_post", id=1, sticky=True)).session_id)

    assert ("", 'Post 1 "Hello world!"') in [(line.before, line.after) for line in report.jobs[0].lines]


def test_a_type_with_only_a_plural_label_goes_by_its_name(wordpress):
    register = "register_post_type( 'shirt_size', array( 'label' => 'Sizes', 'show_ui' => true ) )"
    wordpress.mu_plugin("sizes", f"add_action( 'init', fn() => {register} );")
    site = wordpress.connect()

    made = site.call("respira_create_custom_post", {"type": "shirt_size", "title": "XL"})

    assert site.changes(made.session_id).changes[0].label == f'Shirt size {made.result["id"]} "XL"'
