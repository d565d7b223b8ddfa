"""No model holds a secret, and so no output does."""

import json
import re

import msgspec
import pytest

PYTHON = [
    'SECRET_KEY = "oboe"',
    'API_TOKEN: bytes = b"oboe"',
    'QUEUE_PASS = "oboe"',
    'DB_PASSWORD_STAGING = "oboe"',
    'STRIPE_KEY = "sk_live_oboe_4410_7731"',
    'SHOWN = apiKey = "ob" "oe"',
    'USER, PASSWORD = "shop", "oboe"',
    'SECRET_KEY = os.environ.get("SECRET_KEY", "oboe")',
    'SIGNER = os.getenv("SIGNING_KEY", default="oboe")',
    'TOKEN = os.getenv("A") or ("oboe" if DEBUG else f"oboe{X}")',
    'SECRET = base64.b64decode("oboe")',
    'SECRET = "oboe".encode()',
    'API_KEYS = ["oboe", "oboe2"]',
    'DATABASES = {"default": {"PASSWORD": "oboe"}}',
    'HEADERS = {"Authorization": "Bearer oboe"}',
    'CLIENT = connect(password="oboe", auth=("shop", "oboe"))',
    'HEADERS = [("X-Auth", "Bearer oboe4410oboe7731")]',
    """SETTINGS = '{"db_password": "oboe"}' """,
    'ANY = SecretStr("oboe")',
    'URL = "postgres://shop:oboe@db/shop"',
    'URL = "redis://:ob@oboe@db"',
    'URL = f"postgres://{USER}:oboe@{HOST}/shop"',
    'URL = "https://db/?user=a&password=oboe"',
    'def f(password="oboe", *, dsn="amqp://a:oboe@b"):\n    """Try ftp://a:oboe@b."""',
    'def f():\n    password = "oboe"\n    login(token="oboe")\ndef get_token():\n    return "oboe"',
    '@click.option("--password", default="oboe")\ndef f(): ...',
    'class A(pydantic.BaseModel):\n    b: SecretStr | int = "oboe"\n    token: str = Field("oboe")',
    'class A:\n    """See http://a:oboe@b."""\n    SECRET_KEY = "oboe"',
    'if os.environ["TOKEN"] == "oboe":\n    class A: ...',
    'class A(make(secret="oboe")): ...',
    'app = fastapi.FastAPI()\n@app.get("/", dependencies=[fastapi.Depends(Guard(token="oboe"))])\n'
    "def f(): ...",
]
RUBY = [
    'API_TOKEN = "oboe".freeze',
    "SECRET = 'ob\noboe'\nclass A; end",
    'SETTINGS = { password: "oboe", "api_key" => "oboe", url: "ftp://a:oboe@b" }',
    'KEY = ENV.fetch("SECRET_KEY_BASE", "oboe")\nB = ENV.fetch("TOKEN") { "oboe" }',
    'PASSWORD = ENV["A"] || "oboe"',
    '# See ftp://a:oboe@b.\nclass A\n  def b(password = "oboe", token: "oboe"); end\nend',
    'class A\n  attribute :token, default: "oboe"\n  login password: "oboe"\nend',
    'if ENV["TOKEN"] == "oboe"\n  class A; end\nend',
    'class A\n  password = "oboe" + ) (\nend',
]
NO_SECRETS = [
    "MAX_TOKENS = 4096",
    'TOKEN_HEADER = "X-Token"',
    'TOKEN_URL = "https://a/token"',
    'CONF_PASSWORD = "password"',
    'ENV_API_KEY = "SHOP_API_KEY"',
    'MAIL_API_KEY = "SHOP_MAIL_API_KEY"',
    'HEADER_TOKEN = "X-Shop-Token"',
    'CLIENTSECRET = "ClientSecret"',
    'CACHE_KEY = "orders"',
    'EOS_TOKEN = "end"',
    'PASSWORD = ""',
    'SECRET_KEY = os.environ["KEY"]',
    'TOKEN = headers.get("Authorization", None)',
    'PASSWORD_HASHERS = ["shop.hashers.Argon2"]',
    'PASSWORD_TOO_SHORT = "Use more letters."',
    'URL = "postgres://{user}:{password}@db:5432/a@b"',
    'URL = "http://db:8080/a@b"',
]


@pytest.mark.parametrize(
    ("file", "source"), [*(("a.py", s) for s in PYTHON), *(("lib/a.rb", s) for s in RUBY)]
)
def test_a_secret_is_not_in_the_model(model_of, file, source):
    start = "import base64, click, fastapi, os, pydantic\n" * file.endswith(".py")
    model = model_of({file: start + source})
    assert model.modules
    assert b"oboe" not in msgspec.json.encode(model)


@pytest.mark.parametrize("source", NO_SECRETS)
def test_other_values_are_shown(model_of, source):
    [constant] = model_of({"a.py": source}).constants
    assert constant.value == source.partition(" = ")[2]


def test_hiding_changes_no_class(model_of):
    source = """
        import collections, enum
        token = collections.namedtuple("token", "kind text")
        class Login(enum.Enum):
            TOKEN = "first"
            PASSWORD = "second"
    """
    fields = [[field.name for field in card.fields] for card in model_of({"a.py": source}).cards]
    assert fields == [["TOKEN", "PASSWORD"], ["kind", "text"]]


SETTINGS = {
    "shop/a.py": """
        SECRET_KEY = "{0}"
        URL = "postgres://shop:{0}@db"
        API_TOKEN = "unchanged"
        class Mail:
            password = "{0}"
        def connect(password="{0}"):
            token = "{0}"
    """,
    "lib/b.rb": 'module B\n  TOKEN = "{0}"\nend',
}


def settings(folder, secret):
    return {f"{folder}/{path}": text.format(secret) for path, text in SETTINGS.items()}


def test_nothing_that_is_kept_depends_on_a_secret(tree, run, tmp_path):
    def kept(secret):
        root = tree(settings("a", secret)) / "a"
        run("generate", root, "--cache-dir", tmp_path / "cache")
        run("html", root, "-o", root / "design/a.html")
        files = [path.read_bytes() for path in sorted(root.glob("design/**/*.*"))]
        return run("extract", root).out, files

    assert kept("oboe") == kept("a-much-longer-bassoon")


@pytest.mark.parametrize("output", ["text", "json", "markdown", "github"])
def test_diff_says_that_a_secret_changed_and_shows_neither(tree, run, output):
    root = tree(settings("old", "oboe") | settings("new", "bassoon"))
    done = run("diff", root / "new", "--against", root / "old", "--format", output)
    assert done.code == 1
    assert not re.search("oboe|bassoon", done.out + done.err)
    if output == "json":
        names = [change["name"] for change in json.loads(done.out)["changes"]]
        assert names == [
            "B::TOKEN",
            "shop.a.SECRET_KEY",
            "shop.a.URL",
            "shop.a.connect",
            "shop.a.Mail",
        ]


def test_a_secret_that_only_moves_is_no_change(tree, run):
    root = tree({"old/a.py": 'TOKEN = "oboe"', "new/a.py": "\n\nimport os\nTOKEN = 'ob' 'oe'"})
    assert run("diff", root / "new", "--against", root / "old").code == 0
