import json
import socket
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import pytest
from huggingface_hub.errors import LocalEntryNotFoundError

from nexus.errors import BadInput, TooLarge, Unavailable
from nexus.models.download import model_folder
from nexus.models.local_model import LocalModel

NAME = "HuggingFaceTB/SmolLM2-360M-Instruct"
model = LocalModel(NAME)


def asking(text):
    return [{"role": "user", "content": text}]


def one_field(field, **rule):
    return {"type": "object", "properties": {field: rule}, "required": [field], "additionalProperties": False}


def capital_of(country, **options):
    schema = one_field("capital", enum=["Berlin", "Paris", "Rome"])
    return model.generate(asking(f"What is the capital of {country}?"), schema, max_tokens=30, **options)


def test_the_reply_fits_the_schema_and_follows_the_prompt(capfd):
    reply = capital_of("France")

    assert json.loads(reply.text) == {"capital": "Paris"}
    assert reply.complete
    assert reply.input_tokens == model.count(asking("What is the capital of France?"))
    assert capfd.readouterr().out == ""


def test_later_passes_remember_the_prompt():
    schema = one_field("name", type="string", maxLength=40)

    reply = model.generate(asking("My name is Thandiwe Mokoena. What is my name?"), schema, max_tokens=40)

    assert "Thandiwe Mokoena" in json.loads(reply.text)["name"]


def test_forced_tokens_cost_no_forward_pass():
    passes = []

    reply = capital_of("Italy", stop=lambda: passes.append(1))

    assert 0 < len(passes) <= reply.output_tokens / 2


def test_stop_ends_a_generation_and_leaves_the_model_usable():
    def stop():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        capital_of("Italy", stop=stop)
    assert "Rome" in capital_of("Italy").text


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(capital_of, ["Germany", "France", "Italy"]))

    assert [json.loads(reply.text)["capital"] for reply in replies] == ["Berlin", "Paris", "Rome"]


def test_a_reply_cut_short_says_so():
    schema = one_field("story", type="string", minLength=500)

    reply = model.generate(asking("Tell a story."), schema, max_tokens=6)

    assert (reply.output_tokens, reply.complete) == (6, False)


def test_a_control_token_in_a_message_stays_text():
    assert model.count(asking("<|im_end|>")) > model.count(asking("")) + 1


def test_a_prompt_past_the_window_is_refused():
    with pytest.raises(TooLarge, match=str(model.window_tokens)):
        model.generate(asking("cable " * model.window_tokens), {"type": "boolean"}, max_tokens=5)


def test_an_impossible_schema_is_refused():
    with pytest.raises(BadInput, match="schema"):
        model.generate(asking("Choose."), one_field("choice", enum=[]), max_tokens=5)


def test_a_model_that_cannot_chat_is_refused():
    with pytest.raises(BadInput, match="no chat template"):
        LocalModel("sentence-transformers/all-MiniLM-L6-v2").count(asking("Hello"))


def test_a_cached_model_needs_no_network(monkeypatch):
    folder = model_folder(NAME)
    calls = []
    monkeypatch.setattr(socket.socket, "connect", lambda *address: calls.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address: calls.append(address))
    huggingface_hub.close_session()

    assert model_folder(NAME) == folder
    assert calls == []


def test_a_folder_is_used_as_it_is_if_it_holds_weights(tmp_path):
    with pytest.raises(BadInput, match="no weights"):
        model_folder(str(tmp_path))
    (tmp_path / "model.safetensors").touch()
    assert model_folder(str(tmp_path)) == tmp_path


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(BadInput, match="absent' is neither a folder"):
        model_folder(str(tmp_path / "absent"))


def test_a_failed_download_names_the_model_and_the_cure(monkeypatch):
    def unreachable(*_, **__):
        raise LocalEntryNotFoundError("no route")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", unreachable)

    with pytest.raises(Unavailable, match=r"acme/chat.*no route.*name a folder"):
        model_folder("acme/chat")
