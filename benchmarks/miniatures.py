"""Any causal type that transformers has, built tiny, with random weights."""

from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import CONFIG_MAPPING, AutoModelForCausalLM, PreTrainedTokenizerFast

ROWS, LAYERS = 300, 4
TOKENS = 270  # the other rows are padding
MOST_PARAMETERS = 5e6  # a setting that is missing below may leave a model full-sized

# Each value, and the names of the settings that take it, in whichever configs have them.
_NAMES: list[tuple[Any, str]] = [
    (ROWS, """vocab_size vocab_size_per_layer_input unpadded_vocab_size shape_vocab_size
        encoder_hash_byte_group_vocab ngram_vocab_size_base"""),
    (512, "max_position_embeddings n_positions n_ctx max_seq_len max_target_positions"),
    (64, """intermediate_size ffn_dim encoder_ffn_dim decoder_ffn_dim ffn_hidden_size d_inner dff
        dim_ff feed_forward_size dense_intermediate_size first_dense_intermediate_size
        intermediate_size_mlp mlp_only_intermediate_size mamba_d_ssm"""),
    (32, """hidden_size d_model n_embd emb_dim embedding_dim embedding_size input_embedding_size
        output_embedding_size word_embed_proj_dim lru_width attention_hidden_size ple_embed_dim
        moe_intermediate_size expert_ffn_hidden_size shared_intermediate_size prompt_mid_dim
        shared_expert_intermediate_size shared_experts_intermediate_size hidden_size_global
        moe_shared_expert_intermediate_size pronunciation_embed_dim shape_embed_dim"""),
    (32, "index_n_heads indexer_n_heads"),  # with fewer, sparse attention chooses among ties
    # Longer than a prompt, and shorter than a prompt with its definition.
    (20, """sliding_window sliding_window_size window_size attention_window_size
        attention_chunk_size local_attention keep_window_size"""),
    (16, """kv_lora_rank q_lora_rank o_lora_rank index_head_dim indexer_head_dim hc_lowrank
        mamba_d_head mamba_head_dim mamba_headdim router_hidden_size chunk_size
        mamba_chunk_size index_topk indexer_budget"""),
    (8, """head_dim d_head dim_head kv_channels attention_head_size swa_head_dim global_head_dim
        v_head_dim qk_nope_head_dim qk_rope_head_dim linear_head_dim linear_key_head_dim
        linear_value_head_dim hidden_size_per_layer_input laurel_rank adapter_rank state_size
        ssm_state_size mamba_d_state mamba_dt_rank time_step_rank"""),
    (4, """num_attention_heads n_head n_heads num_heads attention_heads encoder_attention_heads
        decoder_attention_heads num_encoder_attention_heads num_decoder_attention_heads
        swa_num_attention_heads num_kv_heads linear_num_heads linear_num_key_heads
        linear_num_value_heads mamba_n_heads mamba_num_heads
        rotary_dim num_experts num_local_experts n_routed_experts moe_num_experts
        zero_expert_num"""),
    (LAYERS, """num_hidden_layers n_layer n_layers num_layers num_blocks encoder_layers depth
        decoder_layers num_encoder_layers num_decoder_layers"""),
    (2, """num_key_value_heads swa_num_key_value_heads num_experts_per_tok num_experts_per_token
        moe_k moe_topk moe_top_k top_k_experts o_groups attn_layer_period layer_group_size
        num_layers_per_stack n_input_layers n_output_layers n_recurrent_layers"""),
    (1, """n_group n_groups topk_group num_expert_group mamba_n_groups attn_layer_offset
        first_k_dense_replace"""),
    (0, "num_kv_shared_layers"),
    (1.5, "embedding_multiplier lm_head_multiplier"),
    (True, "is_decoder scale_embedding causal"),
]  # fmt: skip
SETTINGS = {name: value for value, names in _NAMES for name in names.split()}
ALWAYS_SET = {"head_dim", "num_key_value_heads"}  # other settings that are None stay so
SPECIAL_IDS = {"pad_token_id": 1, "bos_token_id": 2, "eos_token_id": 2}

_SECTIONS = {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [1, 1, 2]}
_ZAMBA = {"num_key_value_heads": 4, "attention_hidden_size": 64, "attention_head_dim": 16}
# What the settings above leave inconsistent, by type.
SPECIAL: dict[str, dict[str, Any]] = {
    "bamba": {"attn_layer_indices": [1, 3]},
    "cohere_compass_text": {"rope_parameters": {"full_attention": _SECTIONS}},
    "dbrx": {"attn_config": {"kv_n_heads": 2, "rope_theta": 1e4, "clip_qkv": 8.0}},
    "deepseek_v2": {"num_experts_per_tok": 2},
    "dory": {"num_hidden_layers": 6, "layer_types": None},
    "dots1": {"n_routed_experts": 4, "n_shared_experts": 1, "num_experts_per_tok": 2},
    "gpt_neo": {"attention_types": [[["global", "local"], 2]]},
    "granitemoehybrid": {"layer_types": ["linear_attention", "full_attention"] * 2},
    "kolibri1_1": {"head_dim": 16, "index_num_heads": 2},
    "lfm2_moe": {"layer_types": ["conv", "full_attention"] * 2},
    "mamba2": {"head_dim": 16},
    "qwen4_exp_text": {
        "indexer_n_heads": 32,
        "indexer_kv_heads": 1,
        "indexer_head_dim": 16,
        "indexer_budget": 16,
        "indexer_compress_ratio": 4,
        "ple_layer_ids": [1],
        "eos_token_id": 2,
    },
    "reformer": {"axial_pos_embds_dim": [16, 16], "axial_pos_shape": [16, 32]},
    "xmod": {"default_language": "en_XX"},
    "zamba": _ZAMBA,
    "zamba2": _ZAMBA | {"n_mamba_heads": 4},
    "zaya": {"num_experts_per_tok": 1},
}


def word_tokenizer(count: int) -> Any:
    """One token in twenty ends a definition, which makes them about as long as real ones."""
    words = ["w0", "w1", "<|endoftext|>", "w3", "a", "A", "typical", "definition", "of", "'", "is"]
    words += [f"w{i}." if i % 20 == 19 else f"w{i}" for i in range(len(words), count)]
    tokenizer = Tokenizer(models.WordLevel({w: i for i, w in enumerate(words)}, unk_token="w3"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer)


def make(model_type: str, folder: Path, **settings: Any) -> Path:
    """Save a model and a tokenizer in `folder`."""
    config = _shrink(CONFIG_MAPPING[model_type](), settings)
    with torch.device("meta"):
        parameters = AutoModelForCausalLM.from_config(config).num_parameters()
    if parameters > MOST_PARAMETERS:
        raise ValueError(f"it still has {parameters:,} parameters")
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(config)
    # A model's own start leaves gates shut and probabilities flat, which would hide faults.
    with torch.no_grad():
        for weight in model.parameters():
            if weight.is_floating_point():
                spread = weight.shape[-1] ** -0.5 if weight.ndim > 1 else 0.1
                weight.add_(spread * torch.randn_like(weight))
    model.save_pretrained(folder)
    config.save_pretrained(folder)  # a model of several parts would save only its text's
    word_tokenizer(TOKENS).save_pretrained(folder)
    return folder


def _shrink(config: Any, settings: dict[str, Any]) -> Any:
    """A config of the same class, given only what changes, so that it derives the rest anew."""
    small: dict[str, Any] = {}
    for name, value in config.to_dict().items():
        if name in config.sub_configs and value:
            small[name] = _shrink(getattr(config, name), {}).to_dict()
        elif name in SETTINGS and (value is not None or name in ALWAYS_SET):
            small[name] = SETTINGS[name]
        elif name.endswith(("_token_id", "_token_index")) and value is not None:
            small[name] = SPECIAL_IDS.get(name, ROWS - 1)
        elif name in ("layer_types", "layers_block_type") and value:
            sorts = list(dict.fromkeys(value))
            small[name] = (sorts * LAYERS)[:LAYERS]
    if "kv_lora_rank" in small:
        small["num_key_value_heads"] = small["num_attention_heads"]
    return type(config)(**small | SPECIAL.get(config.model_type, {}) | settings)
