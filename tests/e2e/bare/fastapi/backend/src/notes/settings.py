from pydantic_settings import BaseSettings


class Settings(BaseSettings):
    notebook_name: str
    database_path: str = "notes.db"
