"""Playbooks as data: files, scope and edits. Nothing here reaches a site."""
