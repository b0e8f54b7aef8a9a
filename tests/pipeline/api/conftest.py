import pytest
from rest_framework.test import APIClient

from pipeline.tokens import make_token


class TokenClient(APIClient):
    def __init__(self, user):
        super().__init__(enforce_csrf_checks=True)
        self.default_format = "json"
        self.credentials(HTTP_AUTHORIZATION=f"Bearer {make_token(user, 'test')}")

    def results(self, path, **query):
        return self.get(path, query).json()["results"]


@pytest.fixture
def api():
    """api(ann).get(...), with a token of hers."""
    return TokenClient
