"""The plugin under its released name, for `pytest -p verify.pytest_plugin`."""

from surrogate_verify_pytest import pytest_addoption, pytest_collect_file, pytest_pycollect_makeitem

__all__ = ["pytest_addoption", "pytest_collect_file", "pytest_pycollect_makeitem"]
