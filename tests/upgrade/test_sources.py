"""What `--from`, `--to`, `--users` and `--range` take. Indexes are local folders."""

import io
import json
import socket
import tarfile
import zipfile

import pytest

OLD, NEW = {"kiln/__init__.py": "def warm(): ..."}, {"kiln/__init__.py": "def heat(): ..."}
GLOSS = {"gloss.py": "from kiln import warm"}
PROJECT = '[project]\nname = "{}"\nversion = "1.0"\ndependencies = {}'


@pytest.fixture
def env(dist):
    return {**dist("env", "kiln 1.0", OLD), **dist("env", "gloss 1.0", GLOSS, ["kiln"])}


def sdist(file, members):
    with tarfile.open(file, "w:gz") as archive:
        for path, text in members.items():
            info = tarfile.TarInfo(path)
            info.size = len(text.encode())
            archive.addfile(info, io.BytesIO(text.encode()))
    return file


def test_the_default_world_is_the_projects_environment(upgrade, dist, wheel, monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.delenv("CONDA_PREFIX", raising=False)
    assert "no environment is active" in upgrade({}, "--to", "kiln==2.0").err
    site = "app/.venv/lib/python3.11/site-packages"
    files = {
        **dist(site, "kiln 1.0", OLD),
        "app/.venv/pyvenv.cfg": "",
        "app/a.py": GLOSS["gloss.py"],
    }
    assert upgrade(files, "--to", wheel("kiln 2.0", NEW)).verdicts == {"a": "broken"}


def test_a_requirement_is_fetched_with_what_it_needs_and_kept(upgrade, dist, wheel, env):
    wheel("kiln 2.0", OLD, ["clay>=2", "sand", "absent; extra == 'more'"])
    wheel("clay 2.0", {"clay.py": ""})
    wheel("sand 2.0", {"sand.py": ""})
    files = {
        **env,
        **dist("env", "clay 1.0", {"clay.py": "WET = 1"}),
        **dist("env", "sand 1.0", {"sand.py": ""}),
        "app/a.py": "from clay import WET",
    }
    done = upgrade(files, "--from", "env", "--to", "Kiln==2.0")
    assert [each["name"] for each in done.report["replaced"]] == ["clay", "kiln"]
    assert done.verdicts == {"a": "broken", "gloss": "fine"}
    assert done.err == "fetching kiln==2.0\nfetching clay>=2\n"
    again = upgrade(files, "--from", "env", "--to", "kiln==2.0")
    assert (again.out, again.err) == (done.out, "")


def test_a_host_judges_its_checkout_with_a_file_of_users(upgrade, wheel):
    wheel("kiln 1.0", OLD)
    wheel("gloss 1.0", GLOSS, ["kiln<1"])
    wheel("matte 1.0", {"matte.py": "import kiln"}, ["kiln"])
    files = {
        "app/pyproject.toml": PROJECT.format("kiln", ["absent; python_version < '3'"]),
        "app/examples/demo/pyproject.toml": PROJECT.format("demo", ["kiln", "absent"]),
        "app/examples/demo/demo.py": "import kiln",
        "app/src/kiln/__init__.py": NEW["kiln/__init__.py"],
        "users.txt": b"\xef\xbb\xbf# Ours\r\n\r\ngloss==1.0 \\\r\n --hash=sha256:0\r\n-r more.txt",
        "more.txt": "matte  # any\nnowhere\nfar @ git+https://u:secret@git.invalid/far\n"
        "old; python_version < '3'",
    }
    done = upgrade(files, "--from", "kiln==1.0", "--to", "app", "--users", "users.txt")
    assert done.verdicts == {
        "gloss": "broken",
        "far": "not-judged",
        "nowhere": "not-judged",
        "matte": "fine",
        "demo": "fine",
    }
    assert not done.users["gloss"]["admits"]
    assert "secret" not in done.out + done.err


def test_a_source_archive_is_read_and_never_built(upgrade, wheel, env, tmp_path):
    ran = tmp_path / "ran"
    setup = f"import setuptools\nopen({str(ran)!r}, 'w')\nsetuptools.setup(py_modules=['shine'])"
    sdist(
        wheel.index / "shine-3.0.tar.gz",
        {
            "shine-3.0/PKG-INFO": "Metadata-Version: 1.0\nName: shine\nVersion: 3.0",
            "shine-3.0/setup.py": setup,
            "shine-3.0/shine.py": GLOSS["gloss.py"],
        },
    )
    done = upgrade(env, "--from", "env", "--to", wheel("kiln 2.0", NEW), "--users", "shine")
    assert (done.users["shine"]["version"], done.verdicts["shine"]) == ("3.0", "broken")
    assert not ran.exists()


def test_an_archive_writes_nothing_outside_its_folder(upgrade, env, tmp_path):
    with zipfile.ZipFile(file := tmp_path / "kiln-2.0-py3-none-any.whl", "w") as archive:
        archive.writestr("kiln/../../up.py", "")
    done = upgrade(env, "--from", "env", "--to", file)
    assert (done.code, "outside its folder" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("sources", "error"),
    [
        (["kiln==9"], "kiln==9: the index has no such release for Python"),
        (["kiln==2.0", "clay==1.0"], "conflict: clay==1.0 is asked for; kiln 2.0 needs clay>=2."),
        (["./nowhere"], "./nowhere: no such file or folder."),
        (["kiln=="], "`kiln==` is no source."),
        (["bad.txt"], "bad.txt:2: `two words` is no source."),
        (["bad.whl"], "bad.whl cannot be unpacked"),
        (["app"], "app: no source file was found."),
    ],
)
def test_what_cannot_be_had_is_a_clear_error(upgrade, wheel, env, sources, error):
    wheel("kiln 2.0", NEW, ["clay>=2"])
    wheel("clay 1.0", {"clay.py": ""})
    files = {**env, "bad.txt": "kiln\ntwo words", "bad.whl": "text"}
    done = upgrade(files, "--from", "env", *(word for each in sources for word in ("--to", each)))
    assert done.code == 2
    assert error in done.err


def test_an_index_that_does_not_answer_is_told_without_credentials(
    upgrade, wheel, env, monkeypatch
):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.delenv("PIP_NO_INDEX")
        monkeypatch.setenv("PIP_RETRIES", "1")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("PIP_INDEX_URL", f"http://me:secret@127.0.0.1:{silent.getsockname()[1]}")
        done = upgrade(env, "--from", "env", "--to", "kiln==2.0")
    assert (done.code, "did not get through to the index" in done.err) == (2, True)
    assert "secret" not in done.err


def test_editable_installs_namespaces_and_old_metadata_are_distributions(upgrade, dist, env, tree):
    root = tree({})
    origin = json.dumps({"url": (root / "work").as_uri(), "dir_info": {"editable": True}})
    files = {
        **env,
        **dist("next", "kiln 2.0", NEW),
        **dist("env", "edited 1.0", {"edited-1.0.dist-info/direct_url.json": origin}),
        "work/pyproject.toml": PROJECT.format("edited", []),
        "work/src/edited/__init__.py": GLOSS["gloss.py"],
        **dist("env", "linked 1.0", {"linked.pth": "../elsewhere"}),
        "elsewhere/linked.py": GLOSS["gloss.py"],
        **dist("env", "acme-one 1.0", {"acme/one.py": GLOSS["gloss.py"]}),
        **dist("env", "acme-two 1.0", {"acme/two.py": "import kiln"}),
        "env/Aged-1.0.egg-info/PKG-INFO": "Name: Aged\nVersion: 1.0",
        "env/Aged-1.0.egg-info/top_level.txt": "ancient",
        "env/ancient/__init__.py": GLOSS["gloss.py"],
    }
    done = upgrade(files, "--from", "env", "--to", "next")
    assert done.report["breaks"] == ["acme-one", "aged", "edited", "gloss", "linked"]
    assert done.verdicts["acme-two"] == "fine"


def test_a_range_has_a_row_for_each_minor_version(upgrade, wheel, dist):
    for version in "0.9", "1.0", "1.1", "1.1.1", "2.0", "3.0":
        wheel(f"kiln {version}", OLD if version[0] == "1" else NEW)
    files = {
        **dist("env", "kiln 1.0", OLD),
        "app/pyproject.toml": PROJECT.format("gloss", ["kiln>=1,<3"]),
        "app/gloss.py": GLOSS["gloss.py"],
    }
    arguments = "--from", "env", "--range", "kiln>=1"
    done = upgrade(files, *arguments)
    assert [(row["version"], row["verdict"], row["admits"]) for row in done.report["versions"]] == [
        ("1.0", "fine", True),
        ("1.1.1", "fine", True),
        ("2.0", "broken", True),
        ("3.0", "broken", False),
    ]
    assert (done.code, done.report["breaks"]) == (1, ["gloss"])
    text = upgrade(files, *arguments, "--format", "text").out
    assert "The requirements of gloss promise more than holds: they admit kiln 2.0." in text


def test_diff_takes_the_same_sources_and_replaces_a_copy_of_the_host(run, tree, wheel, env):
    wheel("matte 1.0", {"matte.py": GLOSS["gloss.py"]}, ["kiln"])
    sides = {f"{side}/pyproject.toml": PROJECT.format("kiln", []) for side in ("old", "new")}
    root = tree({**env, **sides, "old/kiln.py": "def warm(): ...", "new/kiln.py": "X = 1"})
    users = "--users", root / "env", "--users", "matte"
    done = run("diff", root / "new", "--against", root / "old", *users, "--format", "json")
    report = json.loads(done.out)
    assert report["breaks"] == ["gloss", "matte"]
    paths = {site["path"] for change in report["changes"] for site in change["consequences"]}
    assert paths == {"../env/gloss.py", "matte.py"}


@pytest.mark.parametrize(
    ("plugin", "finding"),
    [
        ("from kiln import warm\nwarm()", None),
        ("from kiln import heat", "kiln has no heat"),
        ("from kiln import warm\nwarm(1)", "kiln.warm takes 0 positional"),
        ("from kiln import _stoke", "kiln._stoke, which is private to kiln"),
    ],
)
def test_check_sees_a_host_on_the_search_paths(run, tree, dist, plugin, finding):
    host = {"kiln/__init__.py": "def warm(): ...\ndef _stoke():\n warm(2)"}
    config = 'search-paths = ["../env"]\nno-reach-through = true'
    root = tree(
        {**dist("env", "kiln 1", host), "app/a.py": plugin, "app/system-model.toml": config}
    )
    done = run("check", root / "app", "--only", "wiring", "--only", "rules")
    assert done.code == bool(finding)
    assert (finding or "") in done.out
    assert "env/" not in done.out


def test_a_requirement_takes_the_place_of_what_an_environment_has(upgrade, wheel, env):
    wheel("kiln 0.5", NEW)
    done = upgrade(env, "--from", "env", "--from", "kiln==0.5", "--to", wheel("kiln 2.0", NEW))
    assert done.report["replaced"] == [{"name": "kiln", "old": "0.5", "new": "2.0"}]
    assert done.verdicts == {"gloss": "fine"}


def test_a_list_of_users_that_names_none_does_not_pass(upgrade, env, wheel):
    files = env | {"users.txt": "# none yet\n"}
    done = upgrade(files, "--from", "env", "--to", wheel("kiln 2.0", NEW), "--users", "users.txt")
    assert (done.code, "users.txt: it names nothing" in done.err) == (2, True)


def test_a_project_file_that_a_wheel_installed_makes_no_checkout_of_a_site(
    upgrade, dist, wheel, env
):
    stray = {"sloppy.py": "", "pyproject.toml": "[project]\nname = 'sloppy'"}
    files = {**env, **dist("env", "sloppy 1.0", stray), **dist("next", "kiln 2.0", NEW)}
    assert upgrade(files, "--from", "env", "--to", "next").verdicts == {"gloss": "broken"}
