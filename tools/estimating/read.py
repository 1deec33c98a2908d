"""Reads the job's bill or brief."""

from nexus.domain.english import counted
from nexus.domain.estimating.bill import Bill
from tools.context import Call
from tools.estimating.job import BILL, job_of
from tools.tool import NoArguments, Report, Tool


def _read(call: Call, _: NoArguments) -> tuple[Bill, Report]:
    from nexus.readers.bill import read_bill
    from nexus.readers.brief import read_brief

    job, files = job_of(call.context), call.context.workspace.files(call.context.run.tenant_id)
    bill = read_bill(files.path(job.bill)) if job.bill else read_brief(job.brief or "")
    doubts = sum(line.doubt is not None for line in bill.lines)
    return bill, Report(
        summary=f"{counted(len(bill.lines), 'line')} read, {doubts} in doubt.",
        confidence=1 - doubts / max(len(bill.lines), 1),
        concern=f"{counted(doubts, 'line')} could not be read with certainty.",
    )


READ_BILL = Tool("read_bill", "Read the job's bill.", NoArguments, BILL, _read, timeout_s=300)
