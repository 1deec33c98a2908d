"""From a bill to a proposed quote."""

from agents.estimating import BUYER, ESTIMATOR, SURVEYOR, WRITER
from nexus.domain.knowledge.bases import Base
from tasks.spec import TaskSpec
from tools.estimating.match import MATCH_BILL
from tools.estimating.price import PRICE_BILL
from tools.estimating.read import READ_BILL
from tools.estimating.send import SEND_QUOTE_TOOL
from tools.estimating.write import WRITE_QUOTE
from tools.house_style import READ_HOUSE_STYLE
from tools.knowledge import ask_knowledge

READ = TaskSpec("read", "Read the bill of quantities.", SURVEYOR, READ_BILL)
MATCH = TaskSpec("match", "Match lines to catalogue items.", BUYER, MATCH_BILL, needs=(READ,), judged=True)
PRICE = TaskSpec("price", "Price the work.", ESTIMATOR, PRICE_BILL, needs=(READ, MATCH))
WRITE = TaskSpec(
    "write",
    "Write the documents.",
    WRITER,
    WRITE_QUOTE,
    needs=(PRICE,),
    aids=(READ_HOUSE_STYLE, ask_knowledge(Base.TEMPLATES)),
    judged=True,
)
SEND = TaskSpec("send", "Propose sending the quote.", ESTIMATOR, SEND_QUOTE_TOOL, needs=(WRITE,))
