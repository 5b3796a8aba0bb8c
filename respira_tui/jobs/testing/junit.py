"""Verdicts as JUnit XML, which CI services show."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from respira_tui.jobs.testing.suite import Verdict
from respira_tui.text import printable


def write_junit(path: Path, verdicts: Sequence[Verdict]) -> None:
    root = Element("testsuites", _totals(verdicts))
    for file in dict.fromkeys(verdict.file for verdict in verdicts):
        own = [verdict for verdict in verdicts if verdict.file == file]
        suite = SubElement(root, "testsuite", _totals(own), name=printable(file.stem))
        for verdict in own:
            names = {"classname": file.stem, "name": verdict.name, "file": str(file)}
            attributes = {key: printable(text) for key, text in names.items()}
            case = SubElement(suite, "testcase", attributes, time=f"{verdict.seconds:.3f}")
            if verdict.faults:
                failure = SubElement(case, "failure", message=printable(verdict.faults[0]))
                failure.text = printable("\n".join(verdict.faults))
            elif verdict.skipped:
                SubElement(case, "skipped", message=printable(verdict.skipped))
    indent(root)
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _totals(verdicts: Sequence[Verdict]) -> dict[str, str]:
    statuses = [verdict.status for verdict in verdicts]
    return {
        "tests": str(len(statuses)),
        "failures": str(statuses.count("failed")),
        "skipped": str(statuses.count("skipped")),
        "time": f"{sum(verdict.seconds for verdict in verdicts):.3f}",
    }
