// llama.cpp reads only GGUF, and the model is published as safetensors. This rewrites a Llama-like model, and no other.
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const TYPES = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const [F32, BF16] = [0, 30];
const ALIGNMENT = 32;

const NAMES = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  'model.layers': 'blk',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};

const uint32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const float32 = (value) => Buffer.from(Float32Array.of(value).buffer);
const string = (value) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
const WRITERS = { uint32, int32: uint32, float32, string };
const padding = (length) => Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);

function field(key, type, value) {
  const written = Array.isArray(value)
    ? [
        uint32(TYPES.array),
        uint32(TYPES[type]),
        uint64(value.length),
        Buffer.concat(value.map(WRITERS[type]) as Buffer[]),
      ]
    : [uint32(TYPES[type]), WRITERS[type](value)];
  return Buffer.concat([string(key), ...written]);
}

/** The two formats order the rows of each attention head differently: in two halves, and in pairs. */
function interleaved(bytes, [rows, columns], heads) {
  const [size, rowBytes] = [rows / heads, 2 * columns];
  const sourceOf = (row) => row - (row % size) + ((row % size) >> 1) + (row % 2) * (size / 2);
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => bytes.subarray(sourceOf(row) * rowBytes, (sourceOf(row) + 1) * rowBytes)),
  );
}

/** A bfloat16 is the upper half of a float32. */
const widened = (bytes) =>
  Buffer.from(Uint32Array.from({ length: bytes.length / 2 }, (_, index) => bytes.readUInt16LE(2 * index) << 16).buffer);

export function writeGguf(folder: string, target: string): void {
  const json = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const [config, { model, added_tokens }] = [json('config.json'), json('tokenizer.json')];
  const tokens = Object.keys(model.vocab).sort((a, b) => model.vocab[a] - model.vocab[b]);
  const special = new Set(added_tokens.map(({ content }) => content));
  const fields = [
    field('general.architecture', 'string', 'llama'),
    field('llama.block_count', 'uint32', config.num_hidden_layers),
    field('llama.context_length', 'uint32', config.max_position_embeddings),
    field('llama.embedding_length', 'uint32', config.hidden_size),
    field('llama.feed_forward_length', 'uint32', config.intermediate_size),
    field('llama.attention.head_count', 'uint32', config.num_attention_heads),
    field('llama.attention.head_count_kv', 'uint32', config.num_key_value_heads),
    field('llama.attention.layer_norm_rms_epsilon', 'float32', config.rms_norm_eps),
    field('llama.rope.freq_base', 'float32', config.rope_theta),
    field('tokenizer.ggml.model', 'string', 'gpt2'),
    field('tokenizer.ggml.pre', 'string', 'smollm'),
    field('tokenizer.ggml.tokens', 'string', tokens),
    field(
      'tokenizer.ggml.token_type',
      'int32',
      tokens.map((token) => (special.has(token) ? 3 : 1)),
    ),
    field(
      'tokenizer.ggml.merges',
      'string',
      model.merges.map((pair) => [pair].flat().join(' ')),
    ),
    field('tokenizer.ggml.bos_token_id', 'uint32', config.bos_token_id),
    field('tokenizer.ggml.eos_token_id', 'uint32', config.eos_token_id),
  ];

  const file = readFileSync(join(folder, 'model.safetensors'));
  const start = 8 + Number(file.readBigUInt64LE());
  const { __metadata__, ...listed } = JSON.parse(file.toString('utf8', 8, start));
  let offset = 0;
  const tensors = Object.entries<any>(listed).map(
    ([
      source,
      {
        shape,
        data_offsets: [from, to],
      },
    ]) => {
      const name = Object.entries(NAMES).reduce((renamed, [theirs, ours]) => renamed.replace(theirs, ours), source);
      const heads = { q: config.num_attention_heads, k: config.num_key_value_heads }[/attn_([qk])\./.exec(name)?.[1]];
      const stored = file.subarray(start + from, start + to);
      const data = shape.length === 1 ? widened(stored) : heads ? interleaved(stored, shape, heads) : stored;
      const type = shape.length === 1 ? F32 : BF16;
      const info = Buffer.concat([
        string(name),
        uint32(shape.length),
        ...shape.toReversed().map(uint64),
        uint32(type),
        uint64(offset),
      ]);
      offset += data.length + padding(data.length).length;
      return { info, data };
    },
  );

  const header = Buffer.concat([
    Buffer.from('GGUF'),
    uint32(3),
    uint64(tensors.length),
    uint64(fields.length),
    ...fields,
    ...tensors.map(({ info }) => info),
  ]);
  const output = openSync(target, 'w');
  for (const part of [header, ...tensors.map(({ data }) => data)])
    writeFileSync(output, Buffer.concat([part, padding(part.length)]));
  closeSync(output);
}
