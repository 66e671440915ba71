"""Loads an export as a trainer does, and prints what came out: load_export.py FOLDER [TOKENIZER]."""

import importlib.util
import json
import re
import sys
from pathlib import Path

from datasets import load_dataset
from transformers.utils.chat_template_utils import render_jinja_template

TEMPLATES = Path(importlib.util.find_spec("trl").origin).parent / "chat_templates"
CALL = re.compile(r"<tool_call>\n(.*)\n</tool_call>")


def render(row, template):
    messages = row.get("messages") or row["prompt"] + (row.get("completion") or row["chosen"])
    source = (TEMPLATES / f"{template}.jinja").read_text(encoding="utf-8")
    return render_jinja_template([messages], tools=row["tools"] or None, chat_template=source)[0][0]


def calls_in(text):
    after_system = text.split("<|im_end|>", 1)[1]
    return [json.loads(call) for call in CALL.findall(after_system)]


folder, *model = sys.argv[1:]
if model:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model[0])

for split, rows in load_dataset(folder).items():
    for row in rows:
        texts = [render(row, template) for template in ("qwen2_5", "qwen3")]
        tokens = len(tokenizer.encode(texts[0], add_special_tokens=False)) if model else None
        print(json.dumps({"split": split, "row": row, "calls": [calls_in(text) for text in texts], "tokens": tokens}))
