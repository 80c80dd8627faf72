"""Tell a file or a variable that likely holds a secret."""

import re

_NAME = re.compile(
    r"(?i)(^|/)(\.env(\.(?!example|sample|template|dist|defaults)[^/]+)?|\.netrc|\.pgpass|id_(rsa|dsa|ecdsa|ed25519)"
    r"|credentials(\.json)?|[^/]+\.(p12|pfx|keystore|jks|tfstate))$"
)
PATTERNS = {
    "a private key": rb"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?:\s|\\n)++[\w+/=]{40,})*+",
    "an AWS key": rb"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    "a GitHub or GitLab token": rb"\b(?:gh[pousr]_[0-9A-Za-z]{36}|github_pat_\w{40,}|glpat-[\w-]{20})",
    "an API key": rb"\b(?:sk-(?:ant-|proj-|or-)[\w-]{20,}|sk-[0-9A-Za-z]{32,}|[sr]k_live_\w{20,}|AIza[\w-]{35})",
    "a token of Accord's": rb"\baccord_(?=[\w-]{0,42}[A-Z])(?=[\w-]{0,42}[a-z])[\w-]{43}(?![\w-])",
    "a Slack or npm token": rb"\b(?:xox[abprs]-[0-9]{6,}[\w-]{10,}|npm_[0-9A-Za-z]{36})",
}
_SETTINGS_NAME = (
    r"(?i)(^|/)(\.envrc|\.npmrc|\.pypirc|\.dev\.vars|[^/]*\.env(\.(?!example|sample|template|dist)[^/]+)?)$"
)
_CREDENTIAL_NAME = (
    r"(?i)TOKEN|SECRET|PASSW|PASSPHRASE|PASSFILE|CREDENTIAL|APIKEY|ASKPASS|COOKIE|WEBHOOK|KUBECONFIG|NETRC|_PWD$"
    r"|(^|_)(KEYS?|KEYFILE|AUTH|AUTHORIZATION|PASS|PAT|JWT|DSN|BEARER)(_|$)"
)
# These hold no secret themselves, but tell a database's client where to find one.
_CREDENTIAL_LOCATION = (
    r"PG(SERVICE|SERVICEFILE|SYSCONFDIR|SSLKEY|SSLCERT)|KRB5(CCNAME|_KTNAME|_CLIENT_KTNAME)|MYSQL_HOME"
)
_CREDENTIAL_VALUE = r"://[^/\s@]+@|://[\w.-]*:(?!\d*/)[\w+/=]+@|PRIVATE KEY|(?i:password|accountkey|passfile|sslkey)="


def has_credential_name(variable: str) -> bool:
    return bool(re.search(_CREDENTIAL_NAME, variable))


def is_credential(variable: str, value: str) -> bool:
    """Whether a variable of the environment holds a secret, or leads to one."""
    leads_to_one = re.fullmatch(_CREDENTIAL_LOCATION, variable)
    return has_credential_name(variable) or bool(leads_to_one or re.search(_CREDENTIAL_VALUE, value))


def is_settings_file(path: str) -> bool:
    """Whether it is one of the files of `NAME=value` lines in which people keep secrets."""
    return bool(re.search(_SETTINGS_NAME, path))


def without_secrets(path: str, text: str) -> str:
    """Lines of a file, fit to show to other agents and to keep in the store."""
    return "(not shown, since it may be a secret)" if text and likely_secret(path, text.encode(), None) else text


def likely_secret(path: str, content: bytes, committed: bytes | None) -> str | None:
    """What it looks like, in words that do not repeat it. What the file's `committed` version has is no news."""
    if committed is None and _NAME.search(path):
        return "a file of credentials"
    content, known = (each.replace(b"\r\n", b"\n") for each in (content, committed or b""))
    for kind, pattern in PATTERNS.items():
        if any(match not in known for match in re.findall(pattern, content)):
            return kind
    return None
