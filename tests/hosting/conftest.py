import pytest

from tests.isolation import ON_POSTGRES
from tests.site import Site, migrated_postgres


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """On whichever database the suite is running on. Tests leave it running."""
    settings = {"DATABASE_URL": migrated_postgres()} if ON_POSTGRES else {}
    with Site(tmp_path_factory.mktemp("site"), **settings) as running:
        yield running
