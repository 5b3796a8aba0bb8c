"""Playbooks and plugins that the agents' tests share."""

from tests.support import playbooks

ANNOUNCE = {
    "id": "event-announce",
    "label": "Announce an event",
    "description": "Drafts a post for an event.",
    "input_schema": {
        "type": "object",
        "properties": {"name": {"type": "string"}, "city": {"type": "string", "default": "Porto"}},
        "required": ["name"],
    },
    "steps": [
        {
            "tool": "respira_create_custom_post",
            "capture": "post",
            "args": {"type": "post", "title": "{{input.name}} is coming", "content": "In {{input.city}}."},
        }
    ],
    "returns": {"post_id": "{{post.id}}", "title": "{{post.title}}"},
}
INVOKE = "respira_invoke_ability"


def playbook(playbook_id, *steps, **more):
    return playbooks.playbook(*steps, id=playbook_id, label=playbook_id, **more)


SHOP = """
add_action( 'wp_abilities_api_init', function () {
    $add = function ( $name, $label, $marks, $work, $more = array() ) {
        wp_register_ability( "shop/$name", $more + array(
            'label' => $label, 'description' => "$label, in the shop.", 'category' => 'site',
            'execute_callback' => $work, 'meta' => array( 'annotations' => $marks ),
            'permission_callback' => fn () => current_user_can( 'edit_others_posts' ),
        ) );
    };
    $add( 'count', 'Count orders', array( 'readonly' => true ), fn () => array( 'orders' => 7 ), array(
        'output_schema' => array( 'type' => 'object', 'additionalProperties' => false,
            'properties' => array( 'orders' => array( 'type' => 'integer' ) ) ),
    ) );
    $coupon = function ( $input ) {
        update_option( 'shop_last_coupon', $input['code'] );
        return wp_insert_post( array( 'post_title' => "$input[code] $input[percent]" ) );
    };
    $add( 'coupon', 'Add a coupon', array( 'destructive' => false ), $coupon, array(
        'input_schema' => array( 'type' => 'object', 'required' => array( 'code' ), 'properties' => array(
            'code' => array( 'type' => 'string', 'description' => 'What customers type.' ),
            'percent' => array( 'type' => 'integer', 'default' => 10 ),
            'pin' => array( 'type' => 'string', 'format' => 'password' ),
        ) ),
    ) );
    $clear = fn () => (bool) wp_delete_post( 1, true );
    $add( 'clear', 'Clear [the] shelf', array( 'destructive' => true ), $clear );
    $add( 'vague', 'Do something', array(), fn () => new WP_Error( 'shop_closed', 'The shop is closed.' ) );
} );
"""
