import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With KMEANS_LAB_NO_SKIPS=1, as in CI, a test that would skip fails instead."""
    return no_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return no_skip((yield))


def no_skip(report):
    if report.skipped and os.environ.get("KMEANS_LAB_NO_SKIPS") == "1":
        report.outcome = "failed"
        report.longrepr = f"Skipping is not allowed here: {report.longrepr}"
    return report
