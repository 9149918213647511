"""Stands in for a model in the demo. It cannot read: it knows the demo's few claims by heart."""

import json
import sys

# Some words of a claim, and the source's words that decide it.
TRUE = {
    "How an invented layer routes tokens to experts, and what that costs.": "a single expert",
    "Two training runs, without and with a balancing loss.": "Run 2",
    "Each token goes to one expert, which keeps": "we route each token to a single expert",
    "An expert can take only so many": "Each expert takes at most",
    "more experts do not make a token dearer": "the cost per token stays constant",
    "An expert takes a quarter more": "at most 125% of an even share",
    "Left alone, Sparse Routing overloads": "14% of all tokens overflowed",
}
PLANTED = "wait for the next batch"


def answer(item):
    claim, passages = item["claim"], " ".join(each["text"] for each in item["passages"])
    quotation = next((words for start, words in TRUE.items() if start in claim), claim)
    if quotation in passages:
        return {"verdict": "supported", "quotation": quotation}
    if PLANTED in claim and "skip the layer" in passages:
        reason = "The source says that they skip the layer."
        return {"verdict": "contradicted", "quotation": "skip the layer", "reason": reason}
    return {"verdict": "unsupported", "reason": "The passages do not say so."}


items = [json.loads(line) for line in sys.stdin if line.startswith('{"key"')]
print(json.dumps([{"key": item["key"], **answer(item)} for item in items]))
