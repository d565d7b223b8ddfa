"""Django's models, URLconfs, commands and signals."""

import pytest

MODELS = {
    "site/settings.py": "INSTALLED_APPS = []\nAUTH_USER_MODEL = 'folk.Reader'",
    "people/__init__.py": "",
    "people/apps.py": """
        from django.apps import AppConfig
        class People(AppConfig):
            name = "people"
            label = "folk"
    """,
    "people/models.py": """
        from django.contrib.auth.models import AbstractUser
        class Reader(AbstractUser): ...
    """,
    "library/__init__.py": "",
    "library/models/__init__.py": "",
    "library/models/models.py": """
        from django.conf import settings
        from django.db import models

        class Owned(models.Model):
            owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
            parent = models.ForeignKey("self", models.CASCADE, related_name="%(class)s_parts")
            note = models.TextField()
            class Meta:
                abstract = True

        class Book(Owned):
            note = None
            shelves = models.ManyToManyField("Shelf")

        class Novel(Book): ...

        class Recent(Book):
            class Meta:
                proxy = True

        class Shelf(models.Model):
            code = models.CharField(primary_key=True, db_column="nr")
            lost = models.ForeignKey("library.Room", models.CASCADE)
            tag = models.ForeignKey("taggit.Tag", models.CASCADE)
            stock = models.Manager()
            class Meta:
                db_table = "shelves"
    """,
}
HOME = "library.models.models"


def test_tables_columns_and_relations(found):
    app = found(MODELS)
    assert {name: table.name for name, table in app.tables.items()} == {
        "Reader": "folk_reader",
        "Book": "library_book",
        "Novel": "library_novel",
        "Shelf": "shelves",
    }
    assert app.columns("Book") == "id* owner_id parent_id"
    assert app.columns("Novel") == "book_ptr_id*"
    assert app.columns("Shelf") == "nr* lost_id tag_id"
    assert app.relations("Book") == {
        "owner": "many-to-one people.models.Reader",
        "parent": f"many-to-one {HOME}.Book",
        "shelves": f"many-to-many {HOME}.Shelf",
    }
    assert [each.reverse for each in app.tables["Book"].relations] == [
        "book_set",
        "book_parts",
        "book_set",
    ]
    assert [each.missing for each in app.tables["Shelf"].relations] == [True, False]
    assert f"{HOME}.Shelf" in {use.name for use in app.cards["Book"].uses}


def test_only_a_table_is_an_orm_model_and_it_gains_members(found):
    app = found(MODELS)
    roles = [app.cards[name].role for name in ("Book", "Owned", "Recent")]
    assert roles == ["ORM model", "abstract model", "proxy model"]
    assert {"DoesNotExist", "objects", "owner_id", "book_parts"} <= app.generated("Book")
    assert "objects" not in app.generated("Shelf")


def test_a_reusable_app_does_not_know_its_user_model(found):
    app = found({name: text for name, text in MODELS.items() if "settings" not in name})
    assert app.relations("Book")["owner"] == "many-to-one ${AUTH_USER_MODEL}"
    assert "the target of `Book.owner` is set at run time" in app.gaps


def test_django_itself_may_be_in_the_workspace(found):
    app = found(
        {
            "django/db/models/__init__.py": "from .base import Model, ForeignKey",
            "django/db/models/base.py": "class Model: ...\nclass ForeignKey: ...",
            "shop/models.py": """
                from django.db import models
                class Cart(models.Model):
                    next = models.ForeignKey("self")
                def find(): raise Cart.DoesNotExist
            """,
        }
    )
    assert app.relations("Cart") == {"next": "many-to-one shop.models.Cart"}
    assert app.model.missing_names == ()


URLS = {
    "site/settings.py": "ROOT_URLCONF = 'site.urls'\nADMIN_URL = 'staff/'",
    "site/urls.py": """
        from django.conf import settings
        from django.contrib import admin
        from django.contrib.auth.decorators import login_required
        from django.urls import include, path, re_path
        from shop import views

        api = [path("carts/<int:id>", views.cart)]
        urlpatterns = [
            path("shop/", include("shop.urls")),
            path("v1/", include(api)),
            path("v2/", include((api, "api"))),
            path(settings.ADMIN_URL, admin.site.urls),
            path("old/", include("shop.gone")),
        ]
        if settings.DEBUG:
            urlpatterns += [re_path(r"^debug/$", login_required(views.Debug.as_view()))]
        urlpatterns.append(path(compute(), views.cart))
    """,
    "shop/__init__.py": "",
    "shop/urls.py": """
        from rest_framework.routers import DefaultRouter
        from . import views
        router = DefaultRouter()
        router.register("items", views.Items)
        urlpatterns = router.urls
    """,
    "shop/views.py": """
        from django.contrib.auth.mixins import PermissionRequiredMixin
        from django.views import View
        from django.views.decorators.http import require_POST
        from rest_framework import decorators, permissions, viewsets

        @require_POST
        def cart(request): ...

        class Debug(PermissionRequiredMixin, View):
            def get(self, request): ...

        class Items(viewsets.ReadOnlyModelViewSet):
            permission_classes = [permissions.IsAdminUser]
            @decorators.action(detail=True, methods=["post"])
            def sell(self, request, pk): ...
    """,
}


def test_routes_have_whole_keys_and_guards(found):
    app = found(URLS)
    assert app.targets == {
        "POST /v1/carts/<int:id>": "shop.views.cart",
        "POST /v2/carts/<int:id>": "shop.views.cart",
        "POST /${compute()}": "shop.views.cart",
        "GET /debug/": "shop.views.Debug",
        "GET /shop/": "rest_framework.routers.APIRootView",
        "GET /shop/items/": "shop.views.Items",
        "GET /shop/items/<pk>/": "shop.views.Items",
        "POST /shop/items/<pk>/sell/": "shop.views.Items.sell",
        "/staff/${...}": "django.contrib.admin.site.urls",
        "/old/${...}": "shop.gone",
    }
    assert app.guards("GET /debug/") == ["login_required", "PermissionRequiredMixin"]
    assert app.guards("GET /shop/items/") == ["IsAdminUser"]
    assert [label for label, each in app.handlers.items() if each.missing] == ["/old/${...}"]


@pytest.mark.parametrize(
    ("lists", "gap"),
    [
        ("urlpatterns = [path('a/', include('urls')), path('', view)]", "includes itself"),
        (
            "p0 = [path('', view)]\n"
            + "".join(
                f"p{n + 1} = [path('a', include(p{n})), path('b', include(p{n}))]\n"
                for n in range(18)
            )
            + "urlpatterns = p18",
            "past the limit of 20,000",
        ),
    ],
    ids=["circle", "doubling"],
)
def test_endless_includes_end_in_a_gap(found, lists, gap):
    app = found({"urls.py": f"from django.urls import include, path\ndef view(): ...\n{lists}"})
    assert app.handlers
    assert any(gap in reason for reason in app.gaps)


def test_a_project_below_the_import_root_is_told_the_remedy(found):
    files = {f"backend/{name}": text for name, text in URLS.items()}
    assert not any("roots" in reason for reason in found(files).gaps)
    app = found(files | {"system-model.toml": 'roots = ["."]'})
    assert any('roots = ["backend"]' in reason for reason in app.gaps)


def test_commands_and_signals(found):
    app = found(
        {
            "shop/management/commands/prune.py": """
                from django.core.management.base import BaseCommand
                class Command(BaseCommand):
                    help = "Remove old carts."
            """,
            "shop/signals.py": """
                from django.db.models.signals import post_delete, post_save
                from django.dispatch import Signal, receiver
                class Cart: ...
                paid = Signal()
                @receiver([post_save, post_delete], sender=Cart)
                def recount(): ...
                def thank(): ...
                def ready(database):
                    paid.connect(thank)
                    database.connect(thank)
            """,
        }
    )
    assert app.targets == {
        "prune": "shop.management.commands.prune.Command",
        "post_save from Cart": "shop.signals.recount",
        "post_delete from Cart": "shop.signals.recount",
        "paid": "shop.signals.thank",
    }
    assert app.handlers["prune"].summary == "Remove old carts."


def test_a_field_that_supplies_its_own_target_is_no_fault(found):
    source = """
        from django.db import models
        class Owner(models.ForeignKey): ...
        class Cart(models.Model):
            first = Owner()
            second = Owner("Payer")
    """
    app = found({"shop/models.py": source})
    assert app.relations("Cart")["first"] == "many-to-one ${to}"
    assert not any(each.missing for each in app.tables["Cart"].relations)


def test_a_chain_of_any_length_is_a_placeholder(found):
    source = f"from django.urls import path\ndef v(): ...\nurlpatterns = [path('', v{'.a' * 3000})]"
    assert found({"urls.py": source}).targets == {"/": "${...}"}


def test_apps_that_build_their_routes_and_can_be_replaced(found):
    app = found(
        {
            "settings.py": "ROOT_URLCONF = 'urls'\nINSTALLED_APPS = ['fork.apps.Fork']",
            "urls.py": """
                from django.apps import apps
                from django.urls import include, path
                urlpatterns = [path("shop/", include(apps.get_app_config("shop").urls[0]))]
            """,
            "shop/views.py": "def cart(request): ...",
            "shop/apps.py": """
                from importlib import import_module
                from django.apps import AppConfig
                from django.urls import path
                def load(module, name):
                    return getattr(import_module(module), name)
                class Shop(AppConfig):
                    name = "shop"
                    def ready(self):
                        self.cart = load("shop.views", "cart")
                    def get_urls(self):
                        return self.protect([path("cart/", self.cart)])
                    def protect(self, urlpatterns):
                        return urlpatterns
                    @property
                    def urls(self):
                        return self.get_urls(), self.label, None
            """,
            "fork/apps.py": """
                from django.urls import path
                from shop.apps import Shop
                def gift(request): ...
                class Fork(Shop):
                    name, label = "fork", "shop"
                    def get_urls(self):
                        return [*super().get_urls(), path("gift/", gift)]
            """,
        }
    )
    assert app.targets == {"/shop/cart/": "shop.views.cart", "/shop/gift/": "fork.apps.gift"}
    assert [each.unknown_guards for each in app.handlers.values()] == [("${protect()}",), ()]


def test_the_middleware_that_requires_a_login(found):
    middleware = "django.contrib.auth.middleware.LoginRequiredMiddleware"
    source = """
        from django.contrib.auth.decorators import login_not_required
        from django.urls import path
        def a(request): ...
        urlpatterns = [path("a", a), path("b", login_not_required(a))]
    """
    app = found({"settings.py": f"MIDDLEWARE = ['{middleware}']", "urls.py": source})
    assert [app.guards("/a"), app.guards("/b")] == [
        ["LoginRequiredMiddleware"],
        ["login_not_required"],
    ]


def test_what_a_module_imports_and_then_adds_to(found):
    app = found(
        {
            "base_settings.py": "REST_FRAMEWORK = {'DEFAULT_PERMISSION_CLASSES': ['auth.Staff']}",
            "settings.py": """
                from base_settings import *
                ROOT_URLCONF = "urls"
                REST_FRAMEWORK = {**REST_FRAMEWORK, "PAGE_SIZE": 5}
            """,
            "shared.py": """
                from django.urls import path
                from rest_framework.decorators import api_view
                @api_view()
                def view(request): ...
                urlpatterns = [path("a", view)]
            """,
            "urls.py": """
                from django.urls import path
                from shared import urlpatterns, view
                urlpatterns += [path("b", view)]
            """,
        }
    )
    assert {label: app.guards(label) for label in app.handlers} == {
        "GET /a": ["Staff"],
        "GET /b": ["Staff"],
    }
