"""Active Record, routes and concerns."""

RECORDS = {
    "config.ru": "",
    "config/initializers/inflections.rb": """
        ActiveSupport::Inflector.inflections(:en) { |inflect| inflect.irregular "cactus", "cacti" }
    """,
    "db/schema.rb": """
        ActiveRecord::Schema[7.1].define(version: 1) do
          create_table "people" do |t|
            t.string "name", null: false
            t.index ["name"]
          end
        end
    """,
    "app/models/all.rb": """
        class ApplicationRecord < ActiveRecord::Base
          primary_abstract_class
        end
        module Noted
          extend ActiveSupport::Concern
          included do
            has_many :notes, as: :subject
            def noted?; end
            def self.unnoted; end
          end
          class_methods do
            def tidy; end
          end
        end
        class Person < ApplicationRecord
          include Noted
          has_many :orders, class_name: "Shop::Order"
          has_many :cacti, through: :orders
          has_one :ghost
          scope :tall, -> { all }
          enum :mood, %i[glad], prefix: true
          delegate :size, to: :orders, prefix: true
          concerning :Greeting do
            def greet; end
          end
        end
        class Admin < Person; end
        class Cactus < ApplicationRecord; end
        class Note < ApplicationRecord
          self.table_name = "memos"
          belongs_to :subject, polymorphic: true
        end
        module Shop
          def self.table_name_prefix = "shop_"
          class Order < ApplicationRecord
            belongs_to :cactus
          end
        end
    """,
}


def test_tables_and_associations(found):
    app = found(RECORDS)
    assert {name: table.name for name, table in app.tables.items()} == {
        "Person": "people",
        "Admin": "people",
        "Cactus": "cacti",
        "Note": "memos",
        "Order": "shop_orders",
    }
    assert app.columns("Person") == "id* name"
    assert app.relations("Person") == {
        "notes": "one-to-many Note",
        "orders": "one-to-many Shop::Order",
        "cacti": "many-to-many Cactus",
        "ghost": "one-to-one Ghost",
    }
    assert [each.name for each in app.tables["Person"].relations if each.missing] == ["ghost"]
    assert app.relations("Note") == {"subject": "many-to-one ${subject_type}"}


def test_what_macros_and_concerns_add(found):
    app = found(RECORDS)
    expected = {"tall", "moods", "mood_glad?", "not_mood_glad", "orders_size", "name", "notes"}
    assert expected <= app.generated("Person")
    assert {(each.how, each.name) for each in app.cards["Person"].mixins} == {
        ("include", "Noted"),
        ("extend", "Noted::ClassMethods"),
        ("include", "Person::Greeting"),
    }
    names = {name: [each.name for each in card.methods] for name, card in app.cards.items()}
    assert names["Noted"] == ["noted?"]
    assert names["ClassMethods"] == ["unnoted", "tidy"]
    assert names["Greeting"] == ["greet"]


def test_routes_and_filters(found):
    app = found(
        {
            "config.ru": "",
            "config/routes.rb": """
                Rails.application.routes.draw do
                  root "posts#index"
                  resources :posts, only: :update, shallow: true do
                    resources :likes, only: %i[create destroy]
                    post :pin, on: :member
                  end
                  %w[a b].each { |name| get "p/#{name}" => "posts##{name}" }
                  authenticate :admin do
                    draw :admin
                  end
                  devise_for :users
                  get "up" => "rails/health#show"
                end
            """,
            "config/routes/admin.rb": "namespace(:admin) { resource :api_key, only: :show }",
            "app/controllers/all.rb": """
                class Base < ActionController::Base
                  before_action :log_in
                end
                class PostsController < Base
                  skip_before_action :log_in, only: :index
                  before_action :own, except: [:index]
                  def update; end
                end
                module Admin
                  class APIKeysController < Base; end
                end
            """,
        }
    )
    assert app.targets == {
        "GET /": "PostsController.index",
        "PATCH,PUT /posts/:id": "PostsController.update",
        "POST /posts/:id/pin": "PostsController.pin",
        "POST /posts/:post_id/likes": "LikesController.create",
        "DELETE /likes/:id": "LikesController.destroy",
        "GET /p/a": "PostsController.a",
        "GET /p/b": "PostsController.b",
        "GET /admin/api_key": "Admin::APIKeysController.show",
        "GET /up": "Rails::HealthController.show",
    }
    assert app.guards("GET /") == []
    assert app.guards("PATCH,PUT /posts/:id") == ["log_in", "own"]
    assert app.guards("GET /admin/api_key") == ["authenticate admin", "log_in"]
    missing = {each.target.partition(".")[0] for each in app.model.handlers if each.missing}
    assert missing == {"LikesController"}
    assert app.gaps == ["the routes of `devise_for` are made at run time"]


def test_a_filter_with_a_condition_is_conditional(found):
    controllers = """
        class PostsController < ActionController::Base
          before_action :log_in, :audit
          before_action :own, if: :private?
          skip_before_action :log_in, unless: :locked?
        end
    """
    routes = 'Rails.application.routes.draw do\n get "posts" => "posts#index"\nend'
    app = found({"app/controllers/posts.rb": controllers, "config/routes.rb": routes})
    assert app.handlers["GET /posts"].guard_states == {
        "audit": "",
        "log_in": "conditional",
        "own": "conditional",
    }
