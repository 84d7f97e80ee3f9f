from functools import cache

import pytest

from tests.policies.simpagent.tiny import save_tiny


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a family's tiny model."""
    import torch

    torch.set_num_threads(1)
    return cache(lambda family: save_tiny(family, tmp_path_factory.mktemp(family)))
