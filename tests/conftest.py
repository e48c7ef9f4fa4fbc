import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture
def shared():
    """Reference data beside the checkout, which is not ours to commit."""
    if not SHARED.is_dir():
        pytest.skip("the reference data is absent")
    return SHARED
