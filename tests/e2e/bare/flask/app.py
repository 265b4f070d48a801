"""No list of packages, and tables that are made only when it is run as a script."""

from flask import Flask, request
from flask_sqlalchemy import SQLAlchemy

app = Flask(__name__)
app.config["SQLALCHEMY_DATABASE_URI"] = "sqlite:///notes.db"
db = SQLAlchemy(app)


class Note(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    text = db.Column(db.Text)


@app.post("/notes")
def add_note():
    note = Note(text=request.json.get("text"))
    db.session.add(note)
    db.session.commit()
    return {"id": note.id, "text": note.text}, 201


@app.get("/notes/<int:id>")
def get_note(id):
    return {"id": id, "text": db.get_or_404(Note, id).text}


if __name__ == "__main__":
    with app.app_context():
        db.create_all()
    app.run(debug=True)
