from tests.support.judging import log, panel  # noqa: F401
