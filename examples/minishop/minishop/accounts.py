"""Customers sign up and the admin logs in; both get a bearer token."""

import os
import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field

from minishop.store import User, store

ADMIN = User(id=0, email="admin@minishop.test", is_admin=True)
ADMIN_PASSWORD = os.environ.get("MINISHOP_ADMIN_PASSWORD", "development")

router = APIRouter(tags=["accounts"])


class SignUp(BaseModel):
    email: str = Field(pattern=r"^[^@\s]+@[^@\s]+$")


class Login(BaseModel):
    email: str
    password: str


class Session(BaseModel):
    id: int
    token: str


def open_session(user: User) -> Session:
    token = secrets.token_urlsafe()
    store.users_by_token[token] = user
    return Session(id=user.id, token=token)


async def current_user(
    bearer: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())],
) -> User:
    user = store.users_by_token.get(bearer.credentials)
    if user is None:
        raise HTTPException(401, "Unknown token")
    return user


CurrentUser = Annotated[User, Depends(current_user)]


async def require_admin(user: CurrentUser) -> None:
    if not user.is_admin:
        raise HTTPException(403, "Only the admin may do this")


@router.post("/signup", status_code=201)
async def sign_up(body: SignUp) -> Session:
    if body.email in store.users_by_email:
        raise HTTPException(409, "This email is taken")
    user = User(id=len(store.users_by_email) + 1, email=body.email)
    store.users_by_email[user.email] = user
    return open_session(user)


@router.post("/login")
async def log_in(body: Login) -> Session:
    password_matches = secrets.compare_digest(body.password.encode(), ADMIN_PASSWORD.encode())
    if body.email != ADMIN.email or not password_matches:
        raise HTTPException(401, "Wrong email or password")
    return open_session(ADMIN)
