import pytest

import kiseki


@pytest.fixture(scope="session", autouse=True)
def validated_device():
    kiseki.use_device(validate=True)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
