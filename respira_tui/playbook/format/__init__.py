"""The Playbook format: models, files, schemas and template syntax."""
