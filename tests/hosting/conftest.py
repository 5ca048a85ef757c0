import pytest

from tests import postgres
from tests.isolation import ON_POSTGRES
from tests.site import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """On whichever database the suite is running on. Tests leave it running."""
    settings = {"DATABASE_URL": postgres.shared().new_database()} if ON_POSTGRES else {}
    with Site(tmp_path_factory.mktemp("site"), **settings) as running:
        yield running
