import cloudpickle
import pytest


@pytest.fixture(autouse=True)
def _as_in_a_script(request):
    """A test's solvers are sent whole, so that no worker has to import pytest and this file."""
    cloudpickle.register_pickle_by_value(request.module)
    yield
    cloudpickle.unregister_pickle_by_value(request.module)
