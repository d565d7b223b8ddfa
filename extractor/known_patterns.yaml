# Confidence is high where the language or a framework fixes the role, medium where shape and
# name agree, and low where there is only one of those. docs/roles.md explains the signals.
patterns:
  - id: exception-ancestor
    applies_to: card
    signals: {error: true}
    role: error
    confidence: high
    rationale: It descends from the root of all exceptions.

  - id: enum-declaration
    applies_to: card
    signals: {kind: enum}
    role: enumeration
    confidence: high
    rationale: It is declared as an enum.

  - id: django-choices
    applies_to: card
    signals:
      ancestor: [django.db.models*.TextChoices, django.db.models*.IntegerChoices]
    role: enumeration
    confidence: high
    rationale: Django builds an enum from its members.

  - id: record-declaration
    applies_to: card
    signals: {value: true}
    role: value object
    confidence: medium
    rationale: It is declared as a record of fields.

  - id: typed-dict
    applies_to: card
    signals: {kind: typeddict}
    role: schema
    confidence: high
    rationale: It describes the keys of a dictionary.

  - id: validation-model
    applies_to: card
    signals:
      value: false
      ancestor: [pydantic*.BaseModel, marshmallow*.Schema, rest_framework.serializers.*Serializer]
    role: schema
    confidence: medium
    rationale: A validation library checks data against its fields.

  - id: protocol-declaration
    applies_to: card
    signals: {kind: protocol}
    role: interface
    confidence: high
    rationale: It is declared as a protocol.

  - id: abstract-methods
    applies_to: card
    signals: {kind: class, flag: abstract}
    role: interface
    confidence: low
    rationale: It leaves abstract methods for subclasses to define.

  - id: mixin-name
    applies_to: card
    signals: {kind: class, name: ["*Mixin", "*MixIn"]}
    role: mixin
    confidence: medium
    rationale: It is named as a mixin.

  - id: mixed-in-module
    applies_to: card
    signals: {kind: module, mixed-in: true}
    role: mixin
    confidence: medium
    rationale: A class or module mixes it in.

  - id: metaclass-ancestor
    applies_to: card
    signals: {ancestor: builtins.type}
    role: metaclass
    confidence: high
    rationale: Its instances are classes.

  # Low, since this says how it is loaded: a command that is an entry point is still a command.
  - id: entry-point-class
    applies_to: card
    signals: {entry-point: "*"}
    role: plugin
    confidence: low
    rationale: A project file names it as an entry point.

  - id: plugin-name
    applies_to: card
    signals: {kind: class, is-a: "*Plugin"}
    role: plugin
    confidence: medium
    rationale: It, or an ancestor, is named as a plugin.

  - id: pytest-hooks
    applies_to: card
    signals: {method: "pytest_*"}
    role: plugin
    confidence: medium
    rationale: It implements pytest hooks.

  - id: command-framework
    applies_to: card
    signals:
      ancestor:
        - django.core.management*.BaseCommand
        - click*.Command
        - setuptools*.Command
        - cliff.command.Command
        - Thor
    role: command
    confidence: high
    rationale: It extends the command class of a framework.

  - id: command-shape
    applies_to: card
    signals:
      all:
        - is-a: "*Command"
        - is-a: {method: {any: [run, execute, handle, invoke, call, __call__]}}
    role: command
    confidence: medium
    rationale: It, or an ancestor, is named as a command, and it has a method that runs it.

  - id: visitor-ancestor
    applies_to: card
    signals:
      ancestor: [ast.NodeVisitor, libcst*.CSTVisitor, libcst*.CSTTransformer, docutils.nodes.*NodeVisitor]
    role: visitor
    confidence: high
    rationale: It extends the visitor class of a tree library.

  - id: visit-methods
    applies_to: card
    signals:
      is-a:
        method: {any: ["visit_*", "visit[A-Z]*"], min: 2}
    role: visitor
    confidence: medium
    rationale: It, or an ancestor, has a visit method for each of several kinds of node.

  - id: orm-ancestor
    applies_to: card
    signals:
      ancestor: [peewee.Model, tortoise*.Model, Sequel::Model]
    role: ORM model
    confidence: high
    rationale: It extends the model class of an ORM whose tables are not read.

  - id: table-name
    applies_to: card
    signals: {table: "*"}
    role: ORM model
    confidence: high
    rationale: It maps a table.

  - id: django-migration
    applies_to: card
    signals: {ancestor: django.db.migrations*.Migration}
    role: migration
    confidence: high
    rationale: It is one step in the history of a database schema.

  - id: alembic-migration
    applies_to: module
    signals:
      attribute: {all: [revision, down_revision]}
    role: migration
    confidence: high
    rationale: It is one step in the history of a database schema.

  - id: form-ancestor
    applies_to: card
    signals:
      ancestor: [django.forms*.*Form, flask_wtf*.FlaskForm, wtforms*.Form]
    role: form
    confidence: high
    rationale: It extends the form class of a web framework.

  - id: view-ancestor
    applies_to: card
    signals:
      ancestor:
        - django*.views*.*View
        - flask.views.*View
        - rest_framework*.*View
        - rest_framework*.*ViewSet
        - tornado.web.RequestHandler
        - ActionController::API
        - ActionController::Base
    role: request handler
    confidence: high
    rationale: It extends the view or controller class of a web framework.

  - id: test-case-ancestor
    applies_to: card
    signals:
      ancestor: [unittest.*TestCase, django.test*.*TestCase, Minitest::Test, Test::Unit::TestCase]
    role: test case
    confidence: high
    rationale: It extends the test class of a framework.

  - id: get-method
    applies_to: card
    signals: {kind: class, method: __get__}
    role: descriptor
    confidence: medium
    rationale: It decides what reading an attribute of another class gives.

  - id: settings-ancestor
    applies_to: card
    signals: {ancestor: pydantic*.BaseSettings}
    role: settings
    confidence: high
    rationale: Its fields are read from the environment.

  - id: settings-name
    applies_to: card
    signals:
      name: ["*Settings", "*Config", "*Configuration"]
      not: {is-a: django.apps*.AppConfig}
    role: settings
    confidence: low
    rationale: It is named as settings.

  - id: entry-point-module
    applies_to: module
    signals: {entry-point: "*"}
    role: entry point
    confidence: high
    rationale: A project file names it, or something in it, as an entry point.

  - id: main-module
    applies_to: module
    signals: {name: __main__}
    role: entry point
    confidence: high
    rationale: Python runs it when its package is run.

  - id: settings-module
    applies_to: module
    signals:
      name: [settings, "*_settings"]
      attribute: {any: ["[A-Z][A-Z]*"], min: 2}
    role: settings
    confidence: medium
    rationale: It is named as settings and binds constants.
