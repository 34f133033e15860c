"""Downloads a SmolLM2 model and writes it as GGUF, which llama.cpp reads: to_gguf.py NAME FILE.

It runs in an environment of its own, with gguf, huggingface_hub and numpy.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf  # type: ignore[import-not-found]
import numpy as np
from huggingface_hub import snapshot_download  # type: ignore[import-not-found]

Tensor = np.ndarray[Any, np.dtype[np.float32]]


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    _describe_network(writer, config)
    _describe_tokenizer(writer, source)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    eight_bits = gguf.GGMLQuantizationType.Q8_0
    for name, stored in _tensors(source / "model.safetensors"):
        heads = rotated.get(name.split(".")[-2])
        tensor = _interleaved(stored, heads) if heads else stored
        renamed = names.get_name(name, try_suffixes=(".weight",))
        if tensor.ndim == 1:
            writer.add_tensor(renamed, tensor)
        else:
            writer.add_tensor(renamed, gguf.quantize(tensor, eight_bits), raw_dtype=eight_bits)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    fields = {
        "num_hidden_layers": writer.add_block_count,
        "max_position_embeddings": writer.add_context_length,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
        "rope_theta": writer.add_rope_freq_base,
    }
    for key, add in fields.items():
        add(config[key])


def _describe_tokenizer(writer: gguf.GGUFWriter, source: Path) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    ids = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if one in special else kinds.NORMAL for one in tokens])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)


def _tensors(path: Path) -> Iterator[tuple[str, Tensor]]:
    """A safetensors file is a length, that much JSON, and the data."""
    with path.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = memoryview(file.read())
    index.pop("__metadata__", None)
    for name, entry in index.items():
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} is stored as {entry['dtype']}, and only BF16 can be read.")
        upper_halves = np.frombuffer(data[slice(*entry["data_offsets"])], "<u2")
        yield name, (upper_halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def _interleaved(weights: Tensor, heads: int) -> Tensor:
    """Transformers rotates each head's two halves together, and llama.cpp its neighbouring rows."""
    halves = np.arange(len(weights)).reshape(heads, 2, -1)
    return weights[halves.transpose(0, 2, 1).ravel()]


if __name__ == "__main__":
    model, file_name = sys.argv[1:]
    wanted = ["config.json", "tokenizer*.json", "model.safetensors"]
    convert(Path(snapshot_download(model, allow_patterns=wanted)), Path(file_name))
