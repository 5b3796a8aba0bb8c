"""Long-lived WP-CLI processes, on this machine or at the far end of SSH."""
