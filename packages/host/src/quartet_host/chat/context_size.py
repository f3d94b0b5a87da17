"""Keeping a conversation within the number of tokens that a model can read.

Some local services do not refuse a request that is too long. They drop its oldest messages, the
question among them, and say nothing. So the host makes the request fit, in three steps:

1. Keep a part of the context free for the model's reply.
2. Forget the oldest exchanges, until the rest fits with every result cut to its shortest.
3. Share the room that is left among the results, newest first.

Each model has its own tokenizer, so tokens are estimated. The room for the reply also covers
an estimate that is too low.
"""

import bisect
import json
import re

from quartet_host.chat.conversation import Call, Conversation, Exchange, shortened
from quartet_host.errors import HostError

SHORTEST_RESULT = 400  # characters
_MOST_TOKENS_FOR_REPLY = 8192
_TOKENS_FOR_IMAGE = 1500
_TOKENS_AROUND_MESSAGE = 20
_MOST_CHARACTERS_IN_TOKEN = 7  # on average; English prose has four or five
_USUAL_CONTEXT_SIZES = (2048, 4096, 8192, 16384, 32768)
_TOKEN = re.compile(
    r"""
    [A-Z]?[a-z]{1,6}          # a few letters
    | [!-/:-@\[-`{-~]{1,2}    # one or two punctuation marks
    | [^ ]                    # any other character, such as a digit
    | [ ]{2,8} | [ ](?=\d)    # spaces; a single one is part of the word after it
    """,
    re.VERBOSE,
)


def estimate_tokens(text: str) -> int:
    # Outside ASCII, a small vocabulary needs about one token for every two bytes.
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return len(_TOKEN.findall(text)) + extra_bytes // 2


def fit(conversation: Conversation, context: int) -> list[str]:
    """Shorten the conversation, and return what to tell the user about that."""
    room = context - min(context // 4, _MOST_TOKENS_FOR_REPLY)
    room -= estimate_tokens(_preamble(conversation))
    exchanges = conversation.exchanges
    if (missing := _least_tokens(exchanges[-1]) - room) > 0:
        raise HostError(
            f"--context {context} is about {missing:,} tokens too small for this question and "
            f"{len(conversation.tools)} tools. Give the model a larger context, or offer fewer "
            "tools with --server."
        )
    notes = []
    while (spare := room - sum(map(_least_tokens, exchanges))) < 0:
        notes.append(f"To fit --context, the model forgets: {exchanges.pop(0).question[:60]}")
    limits_before = [len(call.text_for_model) for call in conversation.calls]
    _share_among_results(conversation, spare)
    for call, before in zip(conversation.calls, limits_before, strict=True):
        if len(call.text_for_model) < before:
            kept = f"{call.most_characters:,} of {len(call.text):,} characters"
            notes.append(f"To fit --context, the model gets {kept} from {call.name}.")
    return notes


def was_read_in_part(conversation: Conversation, tokens_read: int) -> bool:
    """Whether a service has counted too few tokens, or exactly as many as a context holds."""
    if tokens_read in _USUAL_CONTEXT_SIZES:
        return True
    texts = [_preamble(conversation), *(call.text_for_model for call in conversation.calls)]
    texts += [exchange.question for exchange in conversation.exchanges]
    characters = sum(len(word) + 1 for text in texts for word in text.split())
    return characters > tokens_read * _MOST_CHARACTERS_IN_TOKEN


def _preamble(conversation: Conversation) -> str:
    tools = [
        {"type": "function", "name": t.name, "description": t.description, "parameters": t.schema}
        for t in conversation.tools
    ]
    return conversation.system + json.dumps(tools, ensure_ascii=False)


def _least_tokens(exchange: Exchange) -> int:
    messages = [exchange.question, *(str(reply.as_received) for reply in exchange.replies)]
    total = sum(estimate_tokens(message) + _TOKENS_AROUND_MESSAGE for message in messages)
    return total + sum(_result_tokens(call, SHORTEST_RESULT) for call in exchange.calls)


def _result_tokens(call: Call, most_characters: int) -> int:
    text = shortened(call.text, most_characters)
    return estimate_tokens(text) + len(call.images) * _TOKENS_FOR_IMAGE + _TOKENS_AROUND_MESSAGE


def _share_among_results(conversation: Conversation, spare: int) -> None:
    replies = [reply for exchange in conversation.exchanges for reply in exchange.replies]
    for reply in reversed(replies):
        # Parallel calls get equal shares. What a short result leaves goes to the longer ones.
        calls = sorted(reply.calls, key=lambda call: len(call.text))
        for position, call in enumerate(calls):
            spare -= _allow(call, spare // (len(calls) - position))


def _allow(call: Call, share: int) -> int:
    """Let a result have this many tokens more than its shortest form. Returns how many it took."""
    least = _result_tokens(call, SHORTEST_RESULT)

    def extra_tokens(most_characters: int) -> int:
        return _result_tokens(call, most_characters) - least

    if extra_tokens(call.most_characters) > share:
        lengths = range(SHORTEST_RESULT, min(call.most_characters, len(call.text)))
        call.most_characters = lengths[bisect.bisect(lengths, share, lo=1, key=extra_tokens) - 1]
    return extra_tokens(call.most_characters)
