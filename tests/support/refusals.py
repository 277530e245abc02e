from contextlib import contextmanager

import pytest

from engine.refusals import Refusal


@contextmanager
def refused(reason, saying=None):
    with pytest.raises(Refusal, match=saying) as caught:
        yield
    assert caught.value.reason == reason
