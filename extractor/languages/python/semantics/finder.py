"""Which module an import means."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from functools import partial

from msgspec.structs import replace

from extractor.languages.base import SourceFile, Sources
from extractor.languages.python.ledger import (
    Assign,
    Attribute,
    Call,
    ExpressionStatement,
    Import,
    Ledger,
    Step,
    Try,
)
from extractor.languages.python.semantics.scopes import Interpreter, PyModule
from extractor.languages.python.semantics.values import Outside, Unknown, Value

_SEARCHED = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


def _dotted(path: str) -> str:
    return path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")


def _is_package(file: SourceFile) -> bool:
    return "/" in file.import_path and file.path.rpartition("/")[2].startswith("__init__.")


def _shares_its_name(steps: Sequence[Step]) -> bool:
    """Whether an `__init__.py` makes a namespace package, with pkgutil or pkg_resources."""
    for step in steps:
        match step:
            case Assign(targets=("__path__",)):
                return True
            case ExpressionStatement(value=Call(callee=str(name) | Attribute(name=name))):
                if name.endswith("declare_namespace"):
                    return True
            case Try() if _shares_its_name(step.body):
                return True
    return False


def _is_namespace(module: PyModule) -> bool:
    return not module.file or bool(module.ledger and _shares_its_name(module.ledger.body))


def _is_script(module: PyModule) -> bool:
    """Its project leaves it out, so it cannot hide a library from another unit."""
    file = module.file
    return bool(file and file.installed is False and "/" not in file.import_path)


def _joined_with_stub(sources: Sources[Ledger], stubs: Container[str], path: str) -> Ledger | None:
    """A package with `__getattr__` has the names that its stub imports, unless it binds them.

    The rest of the stub only repeats the package. `lazy_loader` has joined its own already.
    """
    ledger, package = sources.ledger(path), path.removesuffix("i")
    if not (ledger and f"{package}i" in stubs):
        return ledger
    code = sources.ledger(package)
    if not code or any(map(_imports_its_stub, code.body)):
        return ledger
    if path == package:
        return replace(ledger, body=(Import(1, ".__init__", "*"), *ledger.body))
    return Ledger(tuple(step for step in ledger.body if type(step) is Import))


def _imports_its_stub(step: Step) -> bool:
    return type(step) is Import and step.module == ".__init__"


class Finder:
    """Looks in the importer's unit, the standard library, the folder of a script, the other
    units, the search paths, and last from the workspace's root."""

    def __init__(self, interpreter: Interpreter, sources: Sources[Ledger]) -> None:
        self._interpreter, self._search = interpreter, sources.search
        self._finds = sources.finds or sources.search
        self._by_name: dict[str, dict[str | None, PyModule]] = defaultdict(dict)
        self._by_path: dict[str, PyModule] = {}
        self._script_folders: set[tuple[str | None, str]] = set()
        self._searched: dict[str, PyModule | None] = {}
        self._found: dict[tuple[str, str | None, str], Value] = {}
        paths = {file.path for file in sources.files}
        stubs = {path for path in paths if path.endswith("__init__.pyi") and path[:-1] in paths}
        # Of two files with one name, a package wins, as on import.
        self.modules = [
            self._add(file, partial(_joined_with_stub, sources, stubs, file.path))
            for file in sorted(sources.files, key=lambda file: not _is_package(file))
        ]
        self.modules.sort(key=lambda module: module.file.path if module.file else "")
        for module in self.modules:
            self._add_folders(module)
        self.top_names = {name for name in self._by_name if "." not in name}

    def _add(self, file: SourceFile, read: Callable[[], Ledger | None]) -> PyModule:
        name, copy = _dotted(file.import_path), 1
        is_package = _is_package(file)
        if is_package and file.path.endswith(".pyi") and file.unit in self._by_name[name]:
            name, is_package = f"{name}.__init__", False  # The stub of a lazy package.
        while file.unit in self._by_name[name]:
            copy += 1
            name = f"{_dotted(file.import_path)}@{copy}"
        module = PyModule(
            self._interpreter,
            name,
            file.unit,
            read,
            file,
            is_package=is_package,
            is_stub=file.path.endswith(".pyi"),
        )
        self._by_name[name][file.unit] = module
        self._by_path.setdefault(_dotted(file.path), module)
        if not module.is_package:
            self._script_folders.add((file.unit, module.package))
        return module

    def _add_folders(self, module: PyModule) -> None:
        name, unit = module.name, module.unit
        while (name := name.rpartition(".")[0]) and unit not in self._by_name[name]:
            self._by_name[name][unit] = self._folder(name, unit)
        name = _dotted(module.file.path) if module.file else ""
        while (name := name.rpartition(".")[0]) and name not in self._by_path:
            self._by_path[name] = self._folder(name, None)

    def _folder(self, name: str, unit: str | None) -> PyModule:
        return PyModule(self._interpreter, name, unit, Ledger, is_package=True)

    def packages_of(self, module: PyModule) -> list[PyModule]:
        """The packages with a file that enclose it, the outermost first."""
        parts = module.name.split(".")
        around = [self._own(".".join(parts[:cut]), module.unit) for cut in range(1, len(parts))]
        return [package for package in around if package and package.file and package.is_package]

    def package_named(self, name: str, unit: str | None) -> PyModule:
        return self._own(name, unit) or self._folder(name, unit)

    def find(self, name: str, importer: PyModule) -> Value:
        """`name` may have leading dots."""
        key = (name, importer.unit, importer.package)
        found = self._found.get(key)
        if found is None:
            found = self._found[key] = (self._relative if name[:1] == "." else self._absolute)(
                name, importer
            )
        if found is importer and name[:1] != "." and name != importer.name:
            return self._interpreter.library.get(name)  # As `import redis` in backends/redis.py.
        return found

    def _relative(self, name: str, importer: PyModule) -> Value:
        rest = name.lstrip(".")
        climb = len(name) - len(rest) - 1
        parts = importer.package.split(".") if importer.package else []
        if climb < len(parts):
            return self.find(".".join(filter(None, [*parts[: len(parts) - climb], rest])), importer)
        parts = importer.file.path.split("/")[:-1] if importer.file else []
        if climb <= len(parts):
            dotted = ".".join(filter(None, [*parts[: len(parts) - climb], rest]))
            if not dotted:
                return self._folder("", importer.unit)
            if dotted in self._by_path:
                return self._by_path[dotted]
        return Unknown(f"the import of `{name}` leads out of its package")

    def _absolute(self, name: str, importer: PyModule) -> Value:
        library, top = self._interpreter.library, name.partition(".")[0]
        own_top = self._own(top, importer.unit)
        if library.has_module(top) and not (own_top and own_top.file):
            return library.get(name)
        if own := self._own(name, importer.unit) or self._beside(name, importer):
            return own
        others = [m for m in self._by_name.get(name, {}).values() if not _is_script(m)]
        with_file = [module for module in others if module.file]
        installed = [module for module in with_file if module.file and module.file.installed]
        with_file = installed or with_file
        if len(with_file) > 1:
            if all(map(_is_namespace, with_file)):
                return self._folder(name, None)
            return Unknown(f"several units have a module `{name}`")
        if found := next(iter(with_file), None) or self._in_search_paths(name):
            return found
        if found := self._folder(name, None) if others else self._from_the_root(name, importer):
            return found
        is_ours = own_top and not _is_namespace(own_top)
        return Outside(name, absent=True) if is_ours else library.get(name)

    def _from_the_root(self, name: str, importer: PyModule) -> PyModule | None:
        """The workspace's root is on the path of code that is run where it lies."""
        found = self._by_path.get(name)
        is_installed = importer.file and importer.file.installed
        return None if found and is_installed and (_is_script(found) or not found.file) else found

    def _own(self, name: str, unit: str | None) -> PyModule | None:
        return self._by_name.get(name, {}).get(unit)

    def _beside(self, name: str, importer: PyModule) -> PyModule | None:
        """A script's folder is on the path. A folder that is installed, or lies in a package, is a
        namespace instead: there `import redis` does not mean the sibling `acme.redis`."""
        if not importer.file or importer.file.installed:
            return None
        folder = importer.package
        while (package := self._own(folder, importer.unit)) and package.file:
            folder = folder.rpartition(".")[0]
        top = self._own(folder.partition(".")[0], importer.unit)
        if not top or top.file:
            return None
        is_own_package = f"{importer.name}.".startswith(f"{folder}.{name.partition('.')[0]}.")
        is_on_the_path = is_own_package or (importer.unit, folder) in self._script_folders
        return self._own(f"{folder}.{name}", importer.unit) if is_on_the_path else None

    def _in_search_paths(self, name: str) -> PyModule | None:
        if name not in self._searched:
            self._searched[name] = None
            endings = (".pyi",) if name.endswith(".__init__") else _SEARCHED
            for ending in endings if all(map(str.isidentifier, name.split("."))) else ():
                if self._finds(path := name.replace(".", "/") + ending):
                    self._searched[name] = self._searched_module(name, ending, path)
                    break
        return self._searched[name]

    def _searched_module(self, name: str, ending: str, path: str) -> PyModule:
        return PyModule(
            self._interpreter,
            name,
            None,
            partial(self._search, path),
            is_package="/" in ending,
            is_stub=ending.endswith(".pyi"),
        )
