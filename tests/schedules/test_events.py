"""Schedules that wait for something to happen."""

from contextlib import closing

from respira_tui.site import schedules
from tests.schedules.clock import later, page
from tests.sessions.people import Person
from tests.support.playbooks import attempt, new_post, playbook, run, step

SIGN = playbook(
    step("read_post", "post", id="{{input.id}}"),
    step("update_post", id="{{input.id}}", content="{{post.content}}<p>Signed for {{input.title}}</p>"),
    inputs={"id": {"type": "integer"}, "title": {"type": "string"}},
) | {"id": "sign"}
SIGN["input_schema"]["required"] = ["id"]


def statuses(site):
    return [task.status for one in schedules.listed(site).schedules for task in one.history]


def test_a_save_only_queues_and_the_run_sets_off_no_other(any_wordpress):
    wordpress, site = any_wordpress, any_wordpress.connect()
    site.create(SIGN)
    schedules.add(site, playbook="sign", on="post.updated")
    with closing(Person(wordpress)) as person:
        person.save("posts", title="New", status="publish")
        person.save("pages/2", title="A page")
        for title in ("First", "Fish & chips"):
            person.save("posts/1", title=title)
    assert "Signed" not in page(wordpress, "/hello-world/")

    for _ in range(3):
        later(wordpress, 60)
    assert page(wordpress, "/hello-world/").count(">Signed for Fish &amp; chips<") == 1
    assert statuses(site) == ["succeeded"]


def test_what_a_persons_run_publishes_counts_unless_it_is_undone(wordpress, site):
    site.create(SIGN)
    schedules.add(site, playbook="sign", on="post.published", notify="ops@example.test", failures_only=True)
    made = run(site, new_post("Kept", status="publish"))
    attempt(site, new_post("Undone", status="publish"), step("update_post", id=9999, title="None"))
    assert "option:cron" not in [change.object for change in site.all_changes(made.session_id)]

    later(wordpress, 60)
    assert "Signed for Kept" in page(wordpress, "/kept/")
    assert (sorted(statuses(site)), wordpress.mail()) == (["skipped", "succeeded"], [])
    assert schedules.listed(site).schedules[0].fault is None


def test_a_loop_through_a_background_job_is_stopped(wordpress, site):
    site.create(
        playbook(step("read_post", id="{{input.id}}"), inputs={"id": {"type": "integer"}}) | {"id": "look"}
    )
    schedules.add(site, playbook="look", on="post.updated", notify="ops@example.test", failures_only=True)
    rounds = """foreach ( range( 1, 23 ) as $round ) {
        wp_update_post( array( 'ID' => 1 ) );
        $wpdb->query( 'UPDATE wp_respira_tui_tasks SET due_at = due_at - 11' );
        do_action( 'respira_tui_due' );
    }"""
    wordpress.php(rounds)
    assert len(site.sessions()) == 20
    assert ["looks like a loop" in mail["body"] for mail in wordpress.mail()] == [True]


def test_a_new_user_is_the_input_and_a_fault_of_ours_breaks_no_save(wordpress, site):
    site.create(
        playbook(new_post("Welcome {{input.login}}"), inputs={"login": {"type": "string"}}) | {"id": "greet"}
    )
    schedules.add(site, playbook="greet", on="user.registered")
    wordpress.add_user("reader", "subscriber")
    later(wordpress, 60)
    assert wordpress.sql("SELECT ID FROM wp_posts WHERE post_title = 'Welcome reader'")

    wordpress.sql("UPDATE wp_respira_tui_schedules SET facts = 'broken'")
    assert wordpress.add_user("another", "subscriber")
