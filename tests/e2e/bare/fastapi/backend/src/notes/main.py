"""A factory in a src/ layout, in a subfolder, with a setting that has no default."""

import sqlite3

from fastapi import FastAPI, HTTPException
from pydantic import BaseModel

from .settings import Settings


class NewNote(BaseModel):
    text: str


class Note(NewNote):
    id: int


def create_app():
    app = FastAPI()
    database = sqlite3.connect(Settings().database_path, isolation_level=None)
    database.execute("create table if not exists notes (id integer primary key, text)")

    @app.post("/notes", status_code=201)
    async def add_note(note: NewNote) -> Note:
        added = database.execute("insert into notes (text) values (?)", [note.text])
        return Note(id=added.lastrowid, text=note.text)

    @app.get("/notes/{id}")
    async def get_note(id: int) -> Note:
        row = database.execute("select text from notes where id = ?", [id]).fetchone()
        if row is None:
            raise HTTPException(404)
        return Note(id=id, text=row[0])

    return app
