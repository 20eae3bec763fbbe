"""Every finding has a template, and its fields are formatted."""

from dataclasses import fields
from enum import Enum
from itertools import product

import pytest

from helpers.diagnosis.findings import FeaturesWithTrait, FeatureTrait, Finding, Fit
from helpers.diagnosis.messages import format_finding


def list_example_values(field_type):
    if field_type is Fit:
        return [Fit.UNDERFITTING, Fit.OVERFITTING, Fit.ANOTHER_SETTING]
    if field_type in (int, float):
        return [1]
    if isinstance(field_type, type(Enum)):
        return list(field_type)
    return ["a"]


@pytest.mark.parametrize("finding_type", Finding.__subclasses__())
def test_format_finding_supports_every_variant(finding_type):
    if issubclass(finding_type, Enum):
        examples = list(finding_type)
    else:
        values_by_field = [list_example_values(field.type) for field in fields(finding_type)]
        examples = [finding_type(*values) for values in product(*values_by_field)]
    texts = {format_finding(example) for example in examples}
    assert len(texts) == len(examples)


def test_format_finding_truncates_long_list_of_names():
    finding = FeaturesWithTrait(FeatureTrait.TEXT, ("{a}", "b", "c", "d", "e", "f"))
    assert format_finding(finding).endswith("'{a}', 'b', 'c', 'd' and 2 more.")
