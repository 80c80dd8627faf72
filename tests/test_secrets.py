import pytest

from accord.secrets import likely_secret


def key(letter, newline):
    return newline.join([b"-----BEGIN " + b"PRIVATE KEY-----", b"M" * 64, letter * 64, b"-----END PRIVATE KEY-----"])


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", rb"\n"])
def test_a_private_key_in_place_of_a_committed_one_is_news(newline):
    committed = key(b"A", newline.removeprefix(b"\r"))
    assert likely_secret("key.pem", key(b"B", newline), committed) == "a private key"
    assert likely_secret("key.pem", b"For tests.\n" + key(b"A", newline), committed) is None
