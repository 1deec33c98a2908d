"""Delivers a finished message to an outbox folder, or by SMTP."""

import smtplib
import ssl
from contextlib import closing, suppress
from email.message import EmailMessage
from pathlib import Path

from nexus.errors import NexusError
from nexus.settings import Smtp
from nexus.store.files import write_whole

TIMEOUT_S = 60


class NotSent(NexusError):
    """The message certainly did not go."""


class MaybeSent(NexusError):
    """The line broke while the message was under way."""


def to_outbox(folder: Path, key: str, message: EmailMessage) -> None:
    """Named by its key, so that a repeat leaves one file."""
    try:
        write_whole(folder / f"{key}.eml", message.as_bytes())
    except OSError as error:
        raise NotSent(f"The outbox cannot be written: {error.strerror}.") from error


def by_smtp(server: Smtp, message: EmailMessage) -> None:
    with closing(_sign_in(server)) as session:
        try:
            session.send_message(message)
        except (smtplib.SMTPResponseException, smtplib.SMTPRecipientsRefused) as error:
            raise NotSent(f"{server.host} refused the message: {error}") from error
        except OSError as error:
            raise MaybeSent(f"The line to {server.host} broke during sending: {error}") from error
        with suppress(OSError):
            session.quit()


def _sign_in(server: Smtp) -> smtplib.SMTP:
    trust = ssl.create_default_context()
    try:
        if server.security == "tls":
            session: smtplib.SMTP = smtplib.SMTP_SSL(
                server.host, server.port, timeout=TIMEOUT_S, context=trust
            )
        else:
            session = smtplib.SMTP(server.host, server.port, timeout=TIMEOUT_S)
        if server.security == "starttls":
            session.starttls(context=trust)
        if server.username:
            session.login(server.username, server.password.get_secret_value())
    except (OSError, UnicodeError) as error:
        raise NotSent(f"No session with {server.host}:{server.port}: {error}") from error
    return session
