"""Builds a `UiState` from the fields of any of its records."""

from dataclasses import fields, replace

from svmstudio.workbench.session.state import UiState


def state_with(**values):
    records = {}
    for name, record in vars(UiState()).items():
        own = {f.name: values.pop(f.name) for f in fields(record) if f.name in values}
        records[name] = replace(record, **own)
    assert not values, f"No record has the fields {list(values)}."
    return UiState(**records)
