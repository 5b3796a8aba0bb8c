"""Editing a playbook: changes, scope, history, drafts and merging."""
