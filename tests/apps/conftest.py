import pytest
from app_harness import Applications


@pytest.fixture(scope="session")
def apps(cafetto, tmp_path_factory):
    return Applications(cafetto, tmp_path_factory.mktemp("applications"))
