"""The estimating crew."""

from crews.spec import CrewSpec
from tasks.estimating import MATCH, PRICE, READ, SEND, WRITE
from tools.estimating.job import EstimatingJob

ESTIMATING = CrewSpec(
    name="estimating",
    description="Price a bill of quantities or a brief, and propose sending the quote.",
    job=EstimatingJob,
    tasks=(READ, MATCH, PRICE, WRITE, SEND),
    result=PRICE,
    revise_from=PRICE,
)
