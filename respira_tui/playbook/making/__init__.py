"""Making a playbook from a page or from past calls."""
