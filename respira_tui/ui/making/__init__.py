"""Making a playbook from a page, or from a session of calls."""
