"""The ways to reach a bridge: REST, and a WP-CLI pipe that runs locally or over SSH."""
