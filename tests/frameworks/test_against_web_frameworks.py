"""Seeded projects, whose routes and guards are compared with what a test client meets.

Each project runs twice, with LOCKED set and not. A guard is certain if it ran both times, and
conditional if it ran once.
"""

import random
import re

import pytest

import extractor

LETTERS = "abcdef"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
RECORD = """
import functools, os
ran = []
LOCKED = bool(os.environ.get("LOCKED"))
def wrapped(name, view):
    @functools.wraps(view)
    def wrapper(*args, **kwargs):
        ran.append(name)
        return view(*args, **kwargs)
    return wrapper
def plain(view): return view
""" + "".join(f"def guard_{x}(view): return wrapped('guard_{x}', view)\n" for x in LETTERS)
RECORDED = re.compile(r"(guard|Mixin|Allow|need)_\w+|Login\w+")


def short(names):
    words = (each.rpartition(".")[2] for name in names for each in name.split(" | "))
    return {word for word in words if RECORDED.fullmatch(word)}


def compare(root, ask, framework):
    runs = [ask("routes", root, framework, LOCKED=locked) for locked in ("", "1")]
    ours = {}
    for each in extractor.extract(root).handlers:
        for method in each.methods or METHODS:
            ours.setdefault(f"{method} {each.key}", []).append(each)
    assert set(ours) == {*runs[0], *runs[1]}
    said, met = {}, {}
    for label, handlers in ours.items():
        ran = [set(run[label]) for run in runs if label in run]
        always = set.intersection(*ran)
        certain = set.intersection(*[short(each.guards) for each in handlers])
        possible = set().union(*[short(each.guard_states) for each in handlers])
        said[label] = certain, possible, [name for h in handlers for name in h.unknown_guards]
        met[label] = always, set.union(*ran), []
    wrong = [f"{each}: {said[each]}, not {met[each]}" for each in said if said[each] != met[each]]
    assert not wrong, "\n".join(wrong)
    assert len(said) > 20


DJANGO_HEAD = """
from functools import partial
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import HttpResponse
from django.urls import include, path, re_path
from django.utils.decorators import method_decorator
from django.views import View, generic
from django.views.decorators.http import require_GET, require_http_methods
from rest_framework import generics, mixins, permissions, routers, views, viewsets
from rest_framework.decorators import action, api_view, permission_classes
from record import *
from checks import *
urlpatterns = []
router = routers.DefaultRouter()
"""
DJANGO_CHECKS = """
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import HttpResponse
from rest_framework import permissions
from record import ran
def answer():
    ran.append("view")
    return HttpResponse()
class Visitor:
    is_active = True
    @property
    def is_authenticated(self):
        ran.append("LoginRequiredMixin")
        return True
def sign_in(get_response):
    def middleware(request):
        request.user = Visitor()
        return get_response(request)
    return middleware
""" + "".join(
    f"""
class Mixin_{x}:
    def dispatch(self, request, *args, **kwargs):
        ran.append("Mixin_{x}")
        if request.GET.get("refuse"):
            return HttpResponse(status=403)
        return super().dispatch(request, *args, **kwargs)
class Allow_{x}(permissions.BasePermission):
    def has_permission(self, request, view):
        ran.append("Allow_{x}")
        return True
"""
    for x in LETTERS
)
GET = "\n    def get(self, request): return answer()\n"
POST = "\n    def post(self, request): return answer()\n"
LIST = "\n    def list(self, request): return answer()\n"
CREATE = "\n    def create(self, request): return answer()\n"
ROUTED = "\nurlpatterns += [path('v#/', V#.as_view())]"
REGISTERED = "\nrouter.register('v#', V#, basename='v#')"
DJANGO_VIEWS = [
    "@guard_?\n@require_GET\ndef v#(request): return answer()\nurlpatterns.append(path('v#', v#))",
    "def v#(request): return answer()\nurlpatterns += [re_path('^v#$', guard_?(guard_?(v#)))]",
    """
    def v#(request): return answer()
    if LOCKED:
        v# = guard_?(v#)
    urlpatterns += [path("v#", v#)]
    """,
    """
    maybe# = guard_? if LOCKED else plain
    @maybe#
    @require_http_methods(["PUT", "POST"])
    def v#(request): return answer()
    urlpatterns += [path("in#/", include([path(f"{n}/", v#) for n in ("x", "y")]))]
    """,
    "class V#(Mixin_?, LoginRequiredMixin, View):" + GET + ROUTED,
    "class V#(Mixin_?, View, LoginRequiredMixin, Mixin_?):" + GET + POST + ROUTED,
    "class V#(generic.TemplateView, Mixin_?):" + GET + ROUTED,
    "class V#(generic.TemplateView, Mixin_?, View):" + GET + POST + ROUTED,
    "class V#(View):\n    @method_decorator(guard_?)" + GET + POST + ROUTED,
    "@method_decorator([guard_?, guard_?], name='post')\nclass V#(View):" + GET + POST + ROUTED,
    "class V#(Mixin_?, View):\n    http_method_names = ['post']" + GET + POST + ROUTED,
    "class V#(View):\n    @method_decorator(require_GET)\n"
    "    def dispatch(self, request): return super().dispatch(request)" + GET + POST + ROUTED,
    "class V#(Mixin_?, View):\n    def dispatch(self, request): return answer()" + ROUTED,
    """
@method_decorator(guard_?, name="dispatch")
class B#(View):
    @method_decorator(guard_?)
    def get(self, request): return HttpResponse()
    @method_decorator(guard_?)
    def post(self, request): return answer()
class V#(B#):
    def post(self, request): return super().post(request)"""
    + GET
    + ROUTED,
    """
class V#(Mixin_?, View):
    def dispatch(self, request):
        if not LOCKED:
            return View.dispatch(self, request)
        response = super().dispatch(request)
        return response"""
    + GET
    + ROUTED,
    """
class V#(Mixin_?, View):
    def dispatch(self, request):
        if request.method == "GET":
            return self.get(request)
        return super().dispatch(request)"""
    + GET
    + POST
    + ROUTED,
    """
class V#(View):
    @classmethod
    def as_view(cls, **options):
        return guard_?(super().as_view(**options))"""
    + GET
    + ROUTED,
    """
class Part#:
    prefix = "base"
    def __init__(self):
        self.view = Old#
    def get_urls(self):
        return [path(f"{self.prefix}/", guard_?(self.view.as_view()))]
    @property
    def urls(self):
        return self.get_urls(), "part#", "part#"
class Old#(View):
    def get(self, request): return answer()
class Fork#(Part#):
    prefix = "fork"
    def get_urls(self):
        urls = super().get_urls()
        urls += [path("more/", Old#.as_view())]
        return urls
urlpatterns += [path("p#/", Fork#().urls)]
""",
    """
def crud#(name, view):
    return [path(f"{name}/new", guard_?(view)), path("%s/old" % name, view)]
def v#(request): return answer()
urlpatterns += crud#("a#", v#) + crud#("b#", guard_?(v#))
""",
    "class N#: ...\nB# = Mixin_? if LOCKED else N#\nclass V#(B#, View):" + GET + ROUTED,
    "class V#(View):\n    @method_decorator(guard_?)" + GET + "    post = get" + ROUTED,
    """
class V#(LoginRequiredMixin, View):
    def dispatch(self, request):
        if not LOCKED:
            return super(LoginRequiredMixin, self).dispatch(request)
        return super().dispatch(request)"""
    + GET
    + ROUTED,
    f"class A#(Mixin_?, View):{GET}class B#(View):{POST}"
    "for name#, cls# in {'a#': A#, 'b#': B#}.items():\n"
    "    urlpatterns.append(path(name#, cls#.as_view()))",
    """
    @guard_a
    def v#(request): return answer()
    def v#(request): return answer()
    urlpatterns += [path('v#', v#)]
    """,
    """
    if LOCKED:
        @guard_a
        def v#(request): return answer()
    else:
        def v#(request): return answer()
    urlpatterns += [path('v#', v#)]
    """,
    """
    class V#(View):
        if LOCKED:
            @method_decorator(guard_a)
            def get(self, request): return answer()
        else:
            def get(self, request): return answer()
    urlpatterns += [path('v#/', V#.as_view())]
    """,
    """
    class V#(View):
        @method_decorator(guard_a)
        def get(self, request): return answer()
        def get(self, request): return answer()
    urlpatterns += [path('v#/', V#.as_view())]
    """,
    """
    class V#(Mixin_a, View):
        def get(self, request): return answer()
        @classmethod
        def as_view(cls, **k):
            v = super().as_view(**k)
            return guard_b(v) if LOCKED else v
    urlpatterns += [path('v#/', V#.as_view())]
    """,
    """
    class V#(Mixin_a, View):
        def dispatch(self, request):
            go = super().dispatch if LOCKED else partial(View.dispatch, self)
            return go(request)
        def get(self, request): return answer()

    urlpatterns += [path('v#/', V#.as_view())]
    """,
]
REST_VIEWS = [
    "if LOCKED:\n    P# = Allow_?\nelse:\n    P# = Allow_?\nQ# = Allow_? if LOCKED else Allow_?\n"
    "class V#(views.APIView):\n    permission_classes = [P#, Q#]" + GET + ROUTED,
    f"class A#(Mixin_?, View):{GET}class B#(View):{POST}V# = A# if LOCKED else B#{ROUTED}",
    "class V#(views.APIView):\n    permission_classes = [Allow_?]"
    + GET
    + "if not LOCKED:\n    V#.permission_classes = []"
    + ROUTED,
    """
class V#(views.APIView):
    @property
    def permission_classes(self):
        return [Allow_?] if self.request.method == "POST" else []"""
    + GET
    + POST
    + ROUTED,
    "class V#(views.APIView):" + GET + ROUTED,
    "class V#(views.APIView):\n    permission_classes = []" + GET + ROUTED,
    "class V#(views.APIView):\n    permission_classes = [Allow_? & Allow_?]" + GET + ROUTED,
    "class V#(views.APIView):\n    permission_classes = [Allow_?] if LOCKED else [Allow_?]"
    + GET
    + ROUTED,
    "class P#:\n    permission_classes = [Allow_?]\nclass V#(views.APIView, P#):" + GET + ROUTED,
    "class V#(views.APIView):\n    permission_classes = [Allow_?]"
    + GET
    + "urlpatterns += [path('v#', V#.as_view(permission_classes=[Allow_?]))]",
    "class V#(generics.ListCreateAPIView):\n    http_method_names = ['get']" + LIST + ROUTED,
    "class V#(views.APIView):\n    def check_permissions(self, request): pass" + GET + ROUTED,
    """
class V#(views.APIView):
    permission_classes = [Allow_?]
    def initial(self, request):
        if not LOCKED:
            return
        super().initial(request)"""
    + GET
    + ROUTED,
    """
class V#(views.APIView):
    def get_permissions(self):
        if self.request.method in permissions.SAFE_METHODS:
            return []
        return [*super().get_permissions(), Allow_?()]"""
    + GET
    + POST
    + ROUTED,
    "@api_view(['POST'])\ndef v#(request): return answer()\nurlpatterns += [path('v#', v#)]",
    """
    @api_view()
    @permission_classes([Allow_?, Allow_?])
    @guard_?
    def v#(request): return answer()
    urlpatterns += [path("v#", v#)]
    """,
    "class V#(viewsets.ViewSet):\n    @permission_classes([Allow_?])" + LIST + REGISTERED,
    """
class V#(viewsets.ViewSet):
    permission_classes = [Allow_?]
    def get_permissions(self):
        if self.action == "list":
            return [Allow_?()]
        return super().get_permissions()"""
    + LIST
    + CREATE
    + REGISTERED,
    """
class V#(viewsets.ViewSet):
    def get_permissions(self):
        if self.action in ("create", "destroy"):
            classes = [Allow_?]
        elif LOCKED:
            classes = [Allow_?, Allow_?]
        else:
            classes = []
        return [each() for each in classes]"""
    + LIST
    + CREATE
    + REGISTERED,
    """
class V#(viewsets.ViewSet):
    def get_permissions(self):
        if self.action != "list":
            self.permission_classes = [Allow_?]
        return super().get_permissions()"""
    + LIST
    + CREATE
    + REGISTERED,
    """
class V#(viewsets.ViewSet):
    by_action = {"create": [Allow_?]}
    def get_permissions(self):
        return [each() for each in self.by_action.get(self.action, self.permission_classes)]"""
    + LIST
    + CREATE
    + REGISTERED,
    """
class V#(Mixin_?, mixins.DestroyModelMixin, viewsets.GenericViewSet):
    lookup_field = "slug"
    permission_classes = (Allow_?,)
    def destroy(self, request, slug): return answer()
    @action(detail=True, methods=["post"], permission_classes=[Allow_?], url_path="go")
    def start(self, request, slug): return answer()
    @start.mapping.delete
    def stop(self, request, slug): return answer()"""
    + REGISTERED,
    "class V#(viewsets.ViewSet):"
    + LIST
    + "other# = routers.SimpleRouter()\nother#.register('v#', V#, basename='v#')\n"
    "router.registry<<.extend| += >>(other#.registry)",
    "class V#(viewsets.ViewSet):" + LIST + "def fill#(to):\n    for name in ('a#', 'b#'):\n"
    "        to.register(name, V#, basename=name)\nfill#(router)",
    """
    @permission_classes([Allow_b])
    class V#(views.APIView):

        def get(self, request): return answer()

    urlpatterns += [path('v#/', V#.as_view())]
    """,
    """
    class V#(views.APIView):
        permission_classes = [Allow_b]
        def get(self, request): return answer()
    if not LOCKED:
        setattr(V#, 'permission_classes', [])
    urlpatterns += [path('v#/', V#.as_view())]
    """,
    """
    class V#(views.APIView):
        permission_classes = [Allow_b]
        def get(self, request): return answer()
    if not LOCKED:
        for c in (V#,):
            c.permission_classes = []
    urlpatterns += [path('v#/', V#.as_view())]
    """,
    """
    class V#(views.APIView):
        permission_classes = [Allow_b]
        def check_permissions(self, request):
            return LOCKED and super().check_permissions(request)
        def get(self, request): return answer()

    urlpatterns += [path('v#/', V#.as_view())]
    """,
    """
    O# = {'permission_classes': []}
    class V#(views.APIView):
        permission_classes = [Allow_b]
        def get(self, request): return answer()
    urlpatterns += [path('v#', V#.as_view(**O#))]
    """,
    """
    O# = {'permission_classes': []}
    class V#(viewsets.ViewSet):
        permission_classes = [Allow_b]
        @action(detail=False, **O#)
        def go(self, request): return answer()
    router.register('v#', V#, basename='v#')
    """,
    """
    open# = partial(action, detail=False, permission_classes=[])
    class V#(viewsets.ViewSet):
        permission_classes = [Allow_b]
        @open#()
        def go(self, request): return answer()
    router.register('v#', V#, basename='v#')
    """,
    """
    public# = permission_classes([])
    @api_view()
    @public#
    def v#(request): return answer()
    urlpatterns += [path('v#', v#)]
    """,
    """
    @api_view()
    @permission_classes(permission_classes=[Allow_c])
    def v#(request): return answer()
    urlpatterns += [path('v#', v#)]
    """,
    """
    class V#(generics.ListAPIView):
        @method_decorator(guard_a)
        def list(self, request): return answer()

    urlpatterns += [path('v#/', V#.as_view())]
    """,
    """
    class V#(views.APIView):
        permission_classes = [Allow_b]
        def get(self, request): return answer()
        @classmethod
        def as_view(cls, **k):
            return super().as_view(permission_classes=[], **k)
    urlpatterns += [path('v#/', V#.as_view())]
    """,
    """
    class V#(views.APIView):
        permission_classes = [Allow_b]
        if not LOCKED:
            def check_permissions(self, request): pass
        def get(self, request): return answer()

    urlpatterns += [path('v#/', V#.as_view())]
    """,
]
DJANGO_SETTINGS = """
import os
SECRET_KEY, ALLOWED_HOSTS = "-", ["testserver"]
ROOT_URLCONF = "urls"
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes"]
MIDDLEWARE = ["checks.sign_in"]
REST_FRAMEWORK = {"UNAUTHENTICATED_USER": None, "DEFAULT_AUTHENTICATION_CLASSES": []}
"""
REST_DEFAULTS = [
    "",
    "REST_FRAMEWORK['DEFAULT_PERMISSION_CLASSES'] = ['checks.Allow_a']",
    "if os.environ.get('LOCKED'):\n"
    "    REST_FRAMEWORK.update(DEFAULT_PERMISSION_CLASSES=('checks.Allow_b',))",
]


@pytest.mark.parametrize("seed", range(3))
def test_django_and_rest_framework(tree, ask, drawn, seed):
    views = drawn(DJANGO_VIEWS + REST_VIEWS, random.Random(seed))
    files = {
        "record.py": RECORD,
        "checks.py": DJANGO_CHECKS,
        "settings.py": DJANGO_SETTINGS + REST_DEFAULTS[seed % 3],
        "urls.py": f"{DJANGO_HEAD}{views}urlpatterns += [path('api/', include(router.urls))]",
    }
    compare(tree(files), ask, "django")


NEEDS = "from record import ran\n" + "".join(
    f"def need_{x}():\n    ran.append('need_{x}')\n" for x in LETTERS
)
FASTAPI_HEAD = """
from functools import partial
from typing import Annotated
from fastapi import APIRouter, Depends, FastAPI, Response, Security
from record import *
from needs import *
app = FastAPI(dependencies=[Depends(need_?)], openapi_url=None)
api = APIRouter(prefix="/api", dependencies=[Depends(need_?)])
"""
FASTAPI_ROUTES = [
    "route# = ON.get\n@route#('/v#')\n@guard_?\ndef v#(): ...\nx# = ON.put('/w#')(lambda: None)",
    """
    class Part#:
        def attach(self, app):
            app.add_api_route("/v#", self.view)
        def view(self, x=Depends(need_?)): ...
    Part#().attach(ON)
    """,
    "@ON.get('/v#', dependencies=[Security(need_?)])\n@guard_?\ndef v#(): ...",
    "@guard_?\n@ON.api_route('/v#', methods=['PUT', 'POST'])\ndef v#(x=Depends(need_?)): ...",
    "def v#(): ...\n"
    "ON.add_api_route('/v#', v#, dependencies=[Depends(n) for n in (need_?, need_?)])",
    "def v#(request): return Response()\nON.add_route('/v#', v#, ['POST'])",
    "@ON.post('/v#', dependencies=[Depends(need_?)] if LOCKED else [])\ndef v#(): ...",
    "@ON.post('/v#')\ndef v#(x: Annotated[None, Depends(need_? if LOCKED else need_?)]): ...",
    """
    User# = Annotated[None, Depends(need_?)]
    def need_staff#(user: User#): ran.append("need_staff#")
    @ON.delete("/v#")
    def v#(x=Depends(need_staff#)): ...
    """,
    """
    checks# = [Depends(need_?)]
    if LOCKED:
        checks#.append(Depends(need_?))
    options# = {"prefix": "/r#", "dependencies": checks#}
    r# = APIRouter(**options#)
    @r#.get("/v")
    def v#(): ...
    ON.include_router(r#, prefix="/one", dependencies=[Depends(need_?)])
    ON.include_router(r#, prefix="/two")
    """,
    """
    inner# = FastAPI(dependencies=[Depends(need_?)], openapi_url=None)
    @inner#.get("/v")
    def v#(): ...
    app.mount("/m#", inner#)
    """,
    """
    class Router#(APIRouter):
        def __init__(self, name, **options):
            super().__init__(prefix=f"/{name}", dependencies=[Depends(need_?)], **options)
    r# = Router#("r#")
    @r#.patch("/v")
    def v#(): ...
    ON.include_router(r#)
    """,
    """
    def attach#(to, path, need):
        @to.get(path, dependencies=[Depends(need)])
        def v(): ...
    attach#(app, "/a#", need_?)
    attach#(api, "/b#", need=need_?)
    """,
    """
    def make#(need):
        made = APIRouter(dependencies=[Depends(need)])
        @made.put("/v")
        def v(): ...
        return made
    for prefix, each in [("/a#", make#(need_?)), ("/b#", make#(need_?))]:
        ON.include_router(each, prefix=prefix)
    """,
    """
    def make#():
        if not LOCKED:
            return APIRouter()
        return APIRouter(dependencies=[Depends(need_a)])
    r# = make#()
    @r#.get('/v#')
    def v#(): ...
    app.include_router(r#)
    """,
    """
    class R#(APIRouter):
        def __init__(self):
            if LOCKED:
                super().__init__(dependencies=[Depends(need_a)])
            else:
                super().__init__()
    r# = R#()
    @r#.get('/v#')
    def v#(): ...
    app.include_router(r#)
    """,
    """
    if LOCKED:
        def d#(x=Depends(need_a)): ...
    else:
        def d#(): ...
    @app.get('/v#')
    def v#(x=Depends(d#)): ...
    """,
    """
    O# = {'methods': ['POST'], 'path': '/v#'}
    @app.api_route(**O#)
    def v#(): ...
    """,
    """
    get# = partial(app.get, dependencies=[Depends(need_a)])
    @get#('/v#')
    def v#(): ...
    """,
    """
    deco# = app.get('/v#')
    @deco#
    def v#(): ...
    """,
    """
    def guarded#(path):
        return app.get(path, dependencies=[Depends(need_a)])
    @guarded#('/v#')
    def v#(): ...
    """,
    """
    def v#(): ...
    add# = app.add_api_route
    add#('/v#', v#)
    """,
    """
    def d#(x=Depends(need_a)): ...
    def d#(): ...
    @app.get('/v#')
    def v#(x=Depends(d#)): ...
    """,
]


@pytest.mark.parametrize("seed", range(2))
def test_fastapi(tree, ask, drawn, seed):
    rng = random.Random(seed)
    pieces = [each.replace("ON", on) for each in FASTAPI_ROUTES for on in ("app", "api")]
    last = "app.include_router(api, prefix='/v1')"
    main = drawn([FASTAPI_HEAD], rng) + drawn(pieces, rng) + last
    compare(tree({"record.py": RECORD, "needs.py": NEEDS, "main.py": main}), ask, "fastapi")


FLASK_HEAD = """
from flask import Blueprint, Flask
from flask.views import MethodView, View
from record import *
from needs import *
app = Flask(__name__)
app.before_request(need_?)
api = Blueprint("api", __name__, url_prefix="/api")
if LOCKED:
    api.before_request(need_?)
"""
FLASK_ROUTES = [
    "@guard_?\n@ON.route('/v#', methods=['PUT', 'GET'])\n@guard_?\ndef v#(): return ''",
    "@ON.post('/v#')\n@ON.get('/w#')\n@guard_?\ndef v#(): return ''",
    "def v#(): return ''\nON.add_url_rule('/v#', 'v#', guard_?(v#), methods=['DELETE'])",
    """
    class V#(MethodView):
        decorators = [guard_?] if LOCKED else []
        @guard_?
        def get(self): return ""
        def post(self): return ""
    ON.add_url_rule("/v#", view_func=guard_?(V#.as_view("v#")))
    """,
    """
    class V#(View):
        methods = ["PATCH"]
        decorators = [guard_?, guard_?]
        def dispatch_request(self): return ""
    ON.add_url_rule("/v#", view_func=V#.as_view("v#"))
    """,
    """
    b# = Blueprint("b#", __name__, url_prefix="/own#")
    @b#.before_request
    def need_own#(): ran.append("need_own#")
    @b#.before_app_request
    def need_all#(): ran.append("need_all#")
    @b#.get("/v")
    def v#(): return ""
    ON.register_blueprint(b#)
    ON.register_blueprint(b#, url_prefix="/again#/", name="again#")
    """,
    """
    b# = Blueprint("b#", __name__)
    b#.before_app_request(need_?)
    if LOCKED:
        ON.register_blueprint(b#)
    """,
    """
    def attach#(to, rule):
        @to.get(rule, endpoint=rule)
        @guard_?
        def v(): return ""
    def set_up#(app):
        attach#(app, "/a#")
    set_up#(ON)
    attach#(ON, "/b#")
    """,
    """
    class V#(MethodView):
        decorators = [guard_a]
        def get(self): return ''
    if not LOCKED:
        V#.decorators = []
    app.add_url_rule('/v#', view_func=V#.as_view('v#'))
    """,
    """
    def make#():
        if not LOCKED:
            return Blueprint('b#', __name__)
        b = Blueprint('b#', __name__)
        b.before_request(need_a)
        return b
    b# = make#()
    @b#.get('/v#')
    def v#(): return ''
    app.register_blueprint(b#)
    """,
    """
    def v#(): return ''
    app.add_url_rule(**{'rule': '/v#', 'view_func': v#})
    """,
]


@pytest.mark.parametrize("seed", range(2))
def test_flask(tree, ask, drawn, seed):
    rng = random.Random(seed)
    pieces = [each.replace("ON", on) for each in FLASK_ROUTES for on in ("app", "api")]
    main = drawn([FLASK_HEAD], rng) + drawn(pieces, rng) + "app.register_blueprint(api)"
    compare(tree({"record.py": RECORD, "needs.py": NEEDS, "main.py": main}), ask, "flask")
