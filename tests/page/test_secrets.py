"""Keys are assembled at run time, so that this file does not trip the scanner."""

import hashlib
import json
import random
import string
from pathlib import Path

import pytest

from wikitool.page.secrets import find_secrets, public_url, redact

ROOT = Path(__file__).parents[2]
WIKIS = ROOT.parent / "shared/data/wikis"


def noise(length, alphabet=string.ascii_letters + string.digits, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def url(userinfo, rest="example.invalid/r"):
    return "https://" + userinfo + "@" + rest


def key_block(body):
    return "\n".join(
        ["-----BEGIN RSA " + "PRIVATE KEY-----", body, "-----END RSA PRIVATE KEY-----"]
    )


KEYS = [
    ("AWS access key", "AKIA" + noise(16).upper()),
    ("GitHub token", "ghp_" + noise(36)),
    ("GitHub token", "ghs_" + "a" * 36),
    ("GitHub token", "github_pat_" + noise(22) + "_" + noise(59)),
    ("GitLab token", "glpat-" + noise(20)),
    ("Slack token", "xoxb-" + "123456789012-1234567890123-" + noise(24)),
    ("Anthropic key", "sk-ant-" + "api03-" + noise(93) + "AA"),
    ("OpenAI key", "sk-" + noise(48)),
    ("OpenAI key", "sk-proj-" + noise(40) + "_" + noise(40)),
    ("Google key", "AIza" + noise(35)),
    ("Google OAuth secret", "GOCSPX-" + noise(28)),
    ("Stripe key", "sk_live_" + noise(24)),
    ("Stripe webhook secret", "whsec_" + noise(32)),
    ("npm token", "npm_" + noise(36)),
    ("PyPI token", "pypi-" + "AgEIcHlwaS5vcmc" + noise(60)),
    ("Hugging Face token", "hf_" + noise(34)),
    ("SendGrid key", "SG." + noise(22) + "." + noise(43)),
    ("age key", "AGE-SECRET-KEY-1" + noise(58).upper()),
    ("JSON web token", ".".join(["eyJ" + noise(20), "eyJ" + noise(40), noise(43)])),
    ("private key", key_block(noise(64) + "\n" + noise(20) + "==")),
]


@pytest.mark.parametrize(("kind", "key"), KEYS, ids=[kind for kind, _ in KEYS])
def test_a_key_is_named_by_line_kind_and_hash_and_is_redacted(kind, key):
    text = f"河狸\n\n密钥{key}, they said.\n"
    assert find_secrets(text) == [(3, kind, hashlib.sha256(key.encode()).hexdigest()[:12])]
    assert redact(text) == "河狸\n\n密钥***, they said.\n"
    assert json.loads(redact(json.dumps({"text": f"a\n{key}\nb"}))) == {"text": "a\n***\nb"}


@pytest.mark.parametrize(
    "template",
    [
        "api_key = {}",
        '{{"apiKey": "{}"}}',
        "export AWS_SECRET_ACCESS_KEY={}",
        "client_secret: '{}'",
        "**Password:** `{}`",
        "auth_token := {}",
        "Authorization: Bearer {}",
    ],
)
@pytest.mark.parametrize("value", [noise(40), noise(32, "0123456789abcdef")], ids=["mixed", "hex"])
def test_a_random_value_assigned_to_a_secret_name_is_found(template, value):
    text = template.format(value)
    assert [secret.kind for secret in find_secrets(text)] == ["assigned secret"]
    assert redact(text) == template.format("***")


def test_passwords_in_urls_and_webhooks_are_found():
    hook = "https://hooks.slack.com/services/" + "T0000/B0000/" + noise(24)
    found = find_secrets(url("ann:hunter2") + "\n" + hook)
    assert [secret[:2] for secret in found] == [(1, "password in a URL"), (2, "Slack webhook")]


def test_an_assigned_token_is_one_secret_of_its_own_kind():
    assert [s.kind for s in find_secrets("api_key = ghp_" + noise(36))] == ["GitHub token"]


def test_a_key_block_keeps_its_fingerprint_with_windows_line_ends():
    block = key_block(noise(64))
    assert find_secrets(block) == find_secrets(block.replace("\n", "\r\n"))


@pytest.mark.parametrize(
    "text",
    [
        "api_key = YOUR_API_KEY_GOES_HERE_1",
        'api_key = os.environ["OPENAI_API_KEY"]',
        "password: ${DATABASE_PASSWORD_V2}",
        "secret: prod-db-v2-eu-1",
        "token: getAccessTokenFromTheStore",
        "token: " + noise(24, "0123456789abcdef"),
        "AKIA" + "IOSFODNN7EXAMPLE",
        "aws_secret_access_key = " + "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
        "sk-" + "x" * 40 + " ghp_" + "X" * 36 + " sk-ant-" + "api03-your-api-key-goes-here",
        "api_key: YOUR_API_KEY_HERE, mysql://root:changeme@localhost, amqp://user:password@db",
        "cache_key = " + noise(32),
        "sha256: " + noise(64, "0123456789abcdef"),
        "[[risk-" + "a" * 30 + "]] and sk-learn-is-a-library-for-models",
        "A key starts with `-----BEGIN RSA PRIVATE KEY-----` and goes on.",
        "postgres://user:password@localhost/db and https://me:${TOKEN}@example.org",
        "https://example.org:8080/@ann ssh://git@example.org/r",
    ],
)
def test_names_placeholders_and_hashes_are_not_secrets(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize("userinfo", ["DUMMY", "ann:DUMMY", "ann:DU@MMY", "ann:DU/MMY", ":DUMMY"])
def test_userinfo_is_removed(userinfo):
    assert redact(f"fatal: '{url(userinfo)}' failed") == "fatal: 'https://example.invalid/r' failed"
    assert public_url(url(userinfo)) == "https://example.invalid/r"


def test_credential_parameters_go_and_the_others_stay():
    address = "https://example.org/a?id=7&access_token=DUMMY&q=a%20b&X-Amz-Signature=DUMMY#part"
    assert redact(address) == address.replace("DUMMY", "***")
    assert public_url(address) == "https://example.org/a?id=7&q=a%20b#part"
    assert public_url("https://example.org/?t=ghp_" + noise(36)) == "https://example.org/"


@pytest.mark.parametrize(
    "address",
    [
        "https://example.org:8443/@ann?author=a@b.org&monkey=1#x",
        "http://[::1]:8000/@ann",
        "https://example.org/wiki/Talk:A@b",
    ],
)
def test_a_url_without_credentials_is_untouched(address):
    assert (public_url(address), redact(address)) == (address, address)


@pytest.mark.parametrize(
    "unit", ["://a:", "-eyJ.eyJ", "sk-", "token=", "?a", "PRIVATE KEY-----BEGIN "]
)
def test_long_repetitive_text_raises_no_alarm(unit):
    assert find_secrets(unit * 30_000 + " @") == []


def test_this_file_and_the_scanner_are_clean():
    for path in (Path(__file__), ROOT / "wikitool/page/secrets.py"):
        assert find_secrets(path.read_text(encoding="utf-8")) == []


@pytest.mark.skipif(not WIKIS.is_dir(), reason="needs the shared wikis")
def test_real_wikis_raise_no_alarm():
    files = [path for path in WIKIS.rglob("*") if path.is_file()]
    assert files
    assert [path for path in files if find_secrets(path.read_text(encoding="utf-8"))] == []
