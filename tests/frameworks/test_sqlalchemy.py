"""SQLAlchemy, SQLModel and pydantic."""


def test_sqlmodel_and_constraints(found):
    app = found(
        {
            "m.py": """
                from typing import Annotated
                from sqlmodel import Field, Relationship, SQLModel
                LIMIT = 255
                class ItemBase(SQLModel):
                    title: str = Field(min_length=1, max_length=LIMIT)
                    count: Annotated[int, Field(ge=-1)] | None = None
                class Item(ItemBase, table=True):
                    id: int = Field(primary_key=True)
                    owner_id: int = Field(foreign_key="user.id")
                    owner: "User | None" = Relationship()
                    ghosts: list["Ghost"] = Relationship()
                class User(SQLModel, table=True):
                    id: int = Field(primary_key=True)
            """
        }
    )
    assert list(app.tables) == ["Item", "User"]
    assert app.cards["ItemBase"].role != "ORM model"
    assert app.columns("Item") == "title count id* owner_id"
    assert app.relations("Item") == {"owner": "many-to-one m.User", "ghosts": "one-to-many Ghost"}
    assert [each.missing for each in app.tables["Item"].relations] == [False, True]
    constraints = [field.constraints for field in app.cards["ItemBase"].fields]
    assert constraints == [("min_length=1", "max_length=255"), ("ge=-1",)]
