"""One typed API for a WordPress site, over REST, SSH or local WP-CLI."""
