"""A small chat model that runs in this process, and can only write what a JSON schema allows."""

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nexus.errors import BadInput, TooLarge
from nexus.models.download import model_folder

if TYPE_CHECKING:
    from llguidance import LLMatcher

Messages = Sequence[Mapping[str, str]]


@dataclass(frozen=True)
class Generation:
    text: str
    input_tokens: int
    output_tokens: int
    complete: bool = True
    """False where `max_tokens` cut the text short, so that it is not yet valid JSON."""


class LocalModel:
    """Cheap to make and safe to share: each named model is loaded once a process, on first use."""

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def window_tokens(self) -> int:
        return _load(self.name).window_tokens

    def count(self, messages: Messages) -> int:
        return len(_load(self.name).prompt(messages))

    def generate(
        self,
        messages: Messages,
        schema: Mapping[str, object],
        *,
        max_tokens: int,
        stop: Callable[[], None] = lambda: None,
    ) -> Generation:
        """The likeliest reply that fits `schema`. `stop` is called before each forward pass and may raise."""
        model = _load(self.name)
        prompt = model.prompt(messages)
        room_tokens = min(max_tokens, model.window_tokens - len(prompt))
        if len(prompt) >= model.window_tokens:
            raise TooLarge(
                f"The prompt has {len(prompt)} tokens, and {self.name} reads {model.window_tokens} at most."
            )
        grammar = model.grammar(schema)
        reply: list[int] = []
        cache, read_tokens = None, 0
        while not grammar.is_stopped() and len(reply) < room_tokens:
            # What the schema forces costs no pass of its own: it is read along with the next choice.
            tokens = grammar.compute_ff_tokens()[: room_tokens - len(reply)]
            if not tokens:
                stop()
                token, cache = model.choose((prompt + reply)[read_tokens:], cache, grammar)
                tokens, read_tokens = [token], len(prompt) + len(reply)
            grammar.consume_tokens(tokens)
            reply += tokens
        if grammar.is_error():
            raise BadInput(f"The embedded model cannot follow this schema: {grammar.get_error()}")
        return Generation(model.text(reply), len(prompt), len(reply), complete=grammar.is_accepting())


class _Loaded:
    """A model's tokenizer and weights."""

    _tokenizer: Any
    _network: Any

    def __init__(self, name: str) -> None:
        folder = model_folder(name)

        import llguidance.hf
        import torch
        import transformers

        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        # Native bfloat16 reads a prompt almost three times as fast as float32. Emulated, it gains nothing.
        features = torch.cpu.get_capabilities()
        dtype = torch.bfloat16 if features.get("avx512_bf16") or features.get("amx_bf16") else torch.float32
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            if not self._tokenizer.chat_template:
                raise ValueError("it has no chat template")
            self._network = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)
            config = self._network.config.get_text_config()
            self._tokens = llguidance.hf.from_tokenizer(self._tokenizer, n_vocab=config.vocab_size)
        except Exception as error:  # A damaged or foreign model fails with any of its libraries' errors.
            cause = str(error).partition("\n")[0]
            raise BadInput(f"'{name}' cannot be loaded as a chat model ({cause}). Name another.") from error
        self.window_tokens: int = config.max_position_embeddings
        controls = [token.content for token in self._tokenizer.added_tokens_decoder.values() if token.special]
        self._control = re.compile("|".join(map(re.escape, controls)))
        self._turn = threading.Lock()

    def prompt(self, messages: Messages) -> list[int]:
        # A control token spelt out in a bill's text must not be able to end its turn and start another.
        plain = [
            {**message, "content": self._control.sub(lambda found: " ".join(found[0]), message["content"])}
            for message in messages
        ]
        with self._turn:
            tokens = self._tokenizer.apply_chat_template(plain, add_generation_prompt=True, return_dict=False)
        return list(tokens)

    def grammar(self, schema: Mapping[str, object]) -> "LLMatcher":
        from llguidance import LLMatcher

        # With one way to space the JSON, all its punctuation is forced.
        grammar = LLMatcher.grammar_from_json_schema(
            dict(schema),
            defaults={"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "},
        )
        return LLMatcher(self._tokens, grammar, log_level=0)

    def choose(self, unread: list[int], cache: object, grammar: "LLMatcher") -> tuple[int, object]:
        """One forward pass: the likeliest token that the grammar allows, and the cache for the next pass."""
        import torch

        allowed = torch.frombuffer(bytearray(grammar.compute_logit_bias()), dtype=torch.uint8) > 0
        with self._turn, torch.inference_mode():
            output = self._network(torch.tensor([unread]), cache=cache, use_cache=True, logits_to_keep=1)
            return int(output.logits[0, -1].masked_fill(~allowed, -torch.inf).argmax()), output.cache

    def text(self, tokens: list[int]) -> str:
        return self._tokens.decode_str([token for token in tokens if token != self._tokens.eos_token])


_loading = threading.Lock()
_loaded: dict[str, _Loaded] = {}


def _load(name: str) -> _Loaded:
    with _loading:
        if name not in _loaded:
            _loaded[name] = _Loaded(name)
        return _loaded[name]
