"""A model on loopback that follows a script, in the wire format of each client's vendor."""

import json
import re
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: dict | str  # Codex has tools that take free text.


class ScriptedModel(ThreadingHTTPServer):
    """`spell` turns a step into the name and arguments of one of the client's tools."""

    daemon_threads = True

    def __init__(self, script, spell):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.first_request = ""
        self._script = script
        self._spell = spell
        # Transcripts merge calls that share an id, so each conversation has ids of its own.
        self._id_prefix = f"call_{uuid.uuid4().hex[:8]}_"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, request, results):
        """`results` are the (id, output) pairs in the request. None ends the turn."""
        self.first_request = self.first_request or json.dumps(request)
        answers = {}
        for call_id, output in results:
            # Gemini CLI puts the tool's name before the id.
            if found := re.search(rf"{self._id_prefix}(\d+)", call_id):
                answers[int(found[1])] = _text_of(output)
        if upcoming := self._script.next_step(answers):
            number, step = upcoming
            return ToolCall(f"{self._id_prefix}{number}", *self._spell(step))
        return None

    def last_words(self, request):
        """What it says when it calls no tool."""
        return "done"


def _text_of(output):
    if isinstance(output, list):
        return "\n".join(map(_text_of, output))
    if isinstance(output, dict):
        return output["text"] if "text" in output else json.dumps(output)
    return str(output)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        path = self.path.partition("?")[0]
        speak = next((each for end, each in _FORMATS.items() if path.endswith(end)), None)
        if speak is None:
            self.send_error(404)
            return
        stream = "".join(speak(self.server, request)).encode()
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("content-length", str(len(stream)))
        self.end_headers()
        self.wfile.write(stream)

    def do_GET(self):
        self.send_error(404)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


def _event(name, **data):
    return f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n"


# In each format, a request that offers no tools is a side request, such as for a title.


def _anthropic_messages(model, request):
    contents = [each["content"] for each in request["messages"]]
    blocks = [block for content in contents if isinstance(content, list) for block in content]
    results = [
        (block["tool_use_id"], block.get("content", ""))
        for block in blocks
        if block["type"] == "tool_result"
    ]
    call = model.next_call(request, results) if request.get("tools") else None
    if call:
        block = {"type": "tool_use", "id": call.id, "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": model.last_words(request)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant"}
    message |= {"content": [], "model": request["model"], "usage": usage}
    yield _event("message_start", message=message)
    yield _event("content_block_start", index=0, content_block=block)
    yield _event("content_block_delta", index=0, delta=delta)
    yield _event("content_block_stop", index=0)
    reason = "tool_use" if call else "end_turn"
    yield _event("message_delta", delta={"stop_reason": reason}, usage=usage)
    yield _event("message_stop")


def _openai_responses(model, request):
    items = request["input"]
    results = [
        (item["call_id"], item.get("output"))
        for item in items
        if item.get("type", "").endswith("_output")
    ]
    # Some models get their tools as an input item.
    has_tools = request.get("tools") or any(i.get("type") == "additional_tools" for i in items)
    call = model.next_call(request, results) if has_tools else None
    if not call:
        content = [{"type": "output_text", "text": model.last_words(request)}]
        item = {"type": "message", "role": "assistant", "content": content}
    elif isinstance(call.arguments, str):
        item = {"type": "custom_tool_call", "call_id": call.id, "name": call.name}
        item["input"] = call.arguments
    else:
        namespace, _, name = call.name.rpartition(".")
        item = {"type": "function_call", "call_id": call.id, "name": name}
        item["arguments"] = json.dumps(call.arguments)
        if namespace:
            item["namespace"] = namespace
    yield _event("response.output_item.done", item=item)
    yield _event("response.completed", response={"id": f"resp_{uuid.uuid4().hex}"})


def _openai_chat(model, request):
    results = [
        (message["tool_call_id"], message["content"])
        for message in request["messages"]
        if message["role"] == "tool"
    ]
    call = model.next_call(request, results) if request.get("tools") else None
    if call:
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        calls = [{"index": 0, "id": call.id, "type": "function", "function": function}]
        delta = {"role": "assistant", "tool_calls": calls}
    else:
        delta = {"role": "assistant", "content": model.last_words(request)}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}
    yield f"data: {json.dumps({'choices': [choice]})}\n\ndata: [DONE]\n\n"


def _gemini(model, request):
    parts = [part for content in request["contents"] for part in content["parts"]]
    responses = [part["functionResponse"] for part in parts if "functionResponse" in part]
    results = [(each.get("id", ""), list(each["response"].values())) for each in responses]
    call = model.next_call(request, results) if request.get("tools") else None
    if call:
        part = {"functionCall": {"id": call.id, "name": call.name, "args": call.arguments}}
    else:
        part = {"text": model.last_words(request)}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    yield f"data: {json.dumps({'candidates': [candidate]})}\n\n"


_FORMATS = {
    "/messages": _anthropic_messages,
    "/responses": _openai_responses,
    "/chat/completions": _openai_chat,
    ":streamGenerateContent": _gemini,
}
