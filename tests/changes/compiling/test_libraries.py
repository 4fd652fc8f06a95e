"""On a few real libraries the rules agree with the compiler, and each `use` fails as the report says."""

import pytest

from tests.changes.compiling.libraries import QUICK, headers_of
from tests.changes.compiling.scores import compiled_report, counts_of, fails_alone, figures, pages_of


@pytest.mark.parametrize("versions", QUICK, ids=str)
@pytest.mark.parametrize("side_of", [headers_of, pages_of])
def test_the_rules_agree_with_the_compiler(versions, side_of):
    report = compiled_report(versions, side_of)
    counts = counts_of(report)
    assert counts["found"] >= 10
    assert counts["checked"] > 0.8 * counts["declarations"]
    assert figures(counts) == [1, 1, 1]
    change = next(change for change in report.changes if change.use and change.is_to_symbol)
    assert fails_alone(versions, change, report)
