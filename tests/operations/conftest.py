import pytest

from tests.support.cluster import servers_on


@pytest.fixture(scope="module")
def url(postgres):
    return postgres.new_database()


@pytest.fixture(scope="module")
def servers(url, tmp_path_factory):
    with servers_on(url, tmp_path_factory.mktemp("pair"), 2) as servers:
        yield servers
