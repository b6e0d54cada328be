import pytest

import kiseki


def pytest_sessionstart():
    # Before any test imports pandas, which loads the system's libstdc++. A newer driver or layer
    # than the system's may need its own.
    kiseki.use_device(validate=True)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
