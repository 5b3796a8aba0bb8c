"""Exporting and importing, without a front."""

from respira_tui.jobs.exporting import Export
from respira_tui.jobs.importing import Import
from respira_tui.sheets.options import Source


def export(site, path, type_name="post", fields="", **filters):
    Export(site, type_name, [fields], filters).save(path, lambda _: None)
    return path


def take_back(site, path, *, source=None, **options):
    job = Import(site, Source(path, **source or {}), **options)
    job.check()
    if job.rows.total:
        job.plan()
        job.run(lambda _: None)
    return job


def failures(job):
    return [row.outcome["error"]["message"] for row in job.rows.each("failed")]
