"""Carries out approved proposals. Nothing else may import a connector."""

import mimetypes
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage

from nexus.connectors import mail
from nexus.governance import proposals
from nexus.governance.actions import ACTIONS, Letter
from nexus.governance.gate import Gate
from nexus.governance.proposals import Proposal, Standing
from nexus.governance.tenants import SAMPLE
from nexus.store.workspace import Workspace

OUTBOX = "to the outbox"
SMTP = "by SMTP"


def execute(workspace: Workspace, proposal_id: str) -> None:
    """Safe to call again after a crash at any point: the effect happens at most once."""
    proposal = _claim(workspace, proposal_id)
    if proposal.status != Standing.CLAIMED:
        return
    try:
        outcome = Standing.DONE, _send(workspace, proposal)
    except mail.MaybeSent as error:
        outcome = Standing.UNKNOWN, str(error)
    except mail.NotSent as error:
        outcome = Standing.FAILED, str(error)
    with workspace.write() as connection:
        proposals.mark(connection, proposal, outcome[0], workspace.clock(), outcome[1])


def _claim(workspace: Workspace, proposal_id: str) -> Proposal:
    """Under the write lock, check everything again, and commit the claim before calling out."""
    with workspace.write() as connection:
        gate, now = Gate(workspace, connection), workspace.clock()
        proposal = proposals.get(connection, proposal_id)
        if proposal.status == Standing.CLAIMED and proposal.reason != OUTBOX:
            # A mail server cannot recognise a repeat, so a send that was cut off is never made again.
            return proposals.mark(connection, proposal, Standing.UNKNOWN, now, "Sending was cut off.")
        if proposal.status not in {Standing.APPROVED, Standing.CLAIMED}:
            return proposal
        if why := gate.unapproved(proposal) or gate.lapsed(proposal):
            begun = proposal.status == Standing.CLAIMED
            return proposals.mark(
                connection, proposal, Standing.UNKNOWN if begun else Standing.VOID, now, why
            )
        if proposal.status == Standing.CLAIMED:
            return proposal
        # Anyone can make the sample tenant, so its mail never reaches the firm's server.
        route = SMTP if workspace.settings.smtp and proposal.tenant != SAMPLE else OUTBOX
        return proposals.mark(connection, proposal, Standing.CLAIMED, now, route)


def _send(workspace: Workspace, proposal: Proposal) -> str:
    try:
        letter: Letter = ACTIONS[proposal.action].arguments.model_validate(proposal.arguments)
        message = _message(workspace, proposal, letter)
    except Exception as error:
        raise mail.NotSent(f"The e-mail could not be put together: {error}") from error
    if proposal.reason == SMTP and workspace.settings.smtp:
        mail.by_smtp(workspace.settings.smtp, message)
        return f"Sent to {letter.to} by SMTP."
    mail.to_outbox(workspace.outbox, proposal.id, message)
    return f"Written to the outbox as {proposal.id}.eml."


def _message(workspace: Workspace, proposal: Proposal, letter: Letter) -> EmailMessage:
    message = EmailMessage(policy.SMTP.clone(cte_type="7bit"))
    message["From"] = Address(letter.sender_name, addr_spec=letter.sender)
    message["To"] = letter.to
    # The mail library would decode a typed "=?utf-8?...?=", line breaks and all.
    message["Subject"] = letter.subject.replace("=?", "= ?")
    message["Date"] = workspace.clock()
    message["Message-ID"] = f"<{proposal.id}@{letter.sender.partition('@')[2]}>"
    message.set_content(letter.body)
    for file in letter.attachments:
        kind, _, subtype = (mimetypes.guess_type(file.name)[0] or "application/octet-stream").partition("/")
        content = workspace.files(proposal.tenant).get(file)
        message.add_attachment(content, maintype=kind, subtype=subtype, filename=file.name)
    return message
